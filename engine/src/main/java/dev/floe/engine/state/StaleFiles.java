package dev.floe.engine.state;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.os.Threads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Prunes the state files that dead processes left, so that a crash loop cannot fill memory. */
public final class StaleFiles {
    private StaleFiles() {}

    /** Prunes by the limits that the variables set. */
    public static void prune(Path folder) {
        prune(folder, StateVariables.KEEP_TIME.get(), StateVariables.KEEP_COUNT.get());
    }

    /** Removes the files of provably dead processes that are older than the age, or not among the newest few. */
    static void prune(Path folder, Duration age, long count) {
        List<Leftover> leftovers = new ArrayList<>();
        for (Path file : FloeDirectory.stateFiles(folder)) {
            String name = file.getFileName().toString();
            // Opening every live rank's file would make start-up quadratic in the job's size.
            boolean pidInUse = Files.exists(Path.of("/proc", name.substring(0, Math.max(0, name.indexOf('-')))));
            if (!pidInUse) leftovers.add(new Leftover(file, file.toFile().lastModified()));
        }
        Collections.sort(leftovers);
        long now = System.currentTimeMillis();
        for (int i = 0; i < leftovers.size(); i++) {
            Leftover leftover = leftovers.get(i);
            boolean due = i >= count || now - leftover.modified > age.toMillis();
            if (due && isProvablyDead(leftover.file)) StateFile.removeQuietly(leftover.file);
        }
    }

    /**
     * Keeps a file's time close to the present for as long as this process lives, since stores through a mapping do not.
     * The file of a job that ran for days would otherwise count as old at the moment of its crash.
     */
    static void keepFresh(Path own, Duration age) {
        long period = Math.clamp(age.toMillis() / 10, 250, 60_000);
        Threads.startDaemon("floe-state", () -> {
            while (true) {
                Threads.rest(period);
                try {
                    own.toFile().setLastModified(System.currentTimeMillis());
                } catch (OutOfMemoryError _) {
                    // The thread that filled the heap reports that.
                }
            }
        });
    }

    public static boolean isProvablyDead(Path file) {
        try {
            return StateReader.read(file, _ -> false).identity().liveness() == ProcessIdentity.Liveness.DEAD;
        } catch (FloeException unreadable) {
            return false;
        }
    }

    private record Leftover(Path file, long modified) implements Comparable<Leftover> {
        @Override
        public int compareTo(Leftover other) {
            return Long.compare(other.modified, modified);
        }
    }
}
