package dev.floe.engine.bootstrap;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.spi.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** A rank's side of {@code floe run}. */
final class LocalLauncher implements Launcher {
    private static final long SHORTEST_PAUSE_NANOS = 500_000;
    private static final long MAX_PAUSE_NANOS = 50_000_000;

    private final JobFolder folder;
    private final Placement placement;

    private LocalLauncher(Environment environment) {
        folder = folderIn(environment);
        placement = new Placement(
                environment.number(JobFolder.RANK_VARIABLE),
                environment.number(JobFolder.SIZE_VARIABLE),
                environment.text(JobFolder.ID_VARIABLE),
                true);
    }

    static Launcher connect(Environment environment) throws UnavailableException {
        if (!environment.has(JobFolder.FOLDER_VARIABLE)) throw new UnavailableException("not started by floe run");
        if (!startedThisProcess(environment)) throw new UnavailableException("started by a rank, not by floe run");
        return new LocalLauncher(environment);
    }

    /** Whether this very process is the rank, rather than one that inherited the rank's environment. */
    static boolean startedThisProcess(Environment environment) {
        JobFolder folder = folderIn(environment);
        try {
            String pid = Files.readString(folder.pid(environment.number(JobFolder.RANK_VARIABLE)));
            return pid.strip().equals(Long.toString(ProcessHandle.current().pid()));
        } catch (IOException e) {
            throw unreachable(folder, e);
        }
    }

    private static JobFolder folderIn(Environment environment) {
        return new JobFolder(Path.of(environment.text(JobFolder.FOLDER_VARIABLE)));
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public byte[][] exchange(int round, byte[] mine) {
        try {
            JobFolder.publish(folder.address(placement.rank(), round), mine);
            byte[][] all = new byte[placement.size()][];
            long start = System.nanoTime();
            while (!collect(round, all)) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new FloeException("interrupted while waiting for the other ranks to join");
                }
                long waited = System.nanoTime() - start;
                LockSupport.parkNanos(Math.clamp(waited / 16, SHORTEST_PAUSE_NANOS, MAX_PAUSE_NANOS));
            }
            return all;
        } catch (IOException e) {
            throw unreachable(folder, e);
        }
    }

    /** Reads the addresses that have appeared, and says whether that was all of them. */
    private boolean collect(int round, byte[][] all) throws IOException {
        boolean complete = true;
        for (int rank = 0; rank < all.length; rank++) {
            if (all[rank] != null) continue;
            // In this order, since a rank may publish and end between the two looks.
            boolean ended = Files.exists(folder.ended(rank));
            if (Files.exists(folder.address(rank, round))) {
                all[rank] = Files.readAllBytes(folder.address(rank, round));
            } else if (ended) {
                throw new FloeException("cannot join the job: rank " + rank + " " + Files.readString(folder.ended(rank))
                        + " before it joined" + (round == 0 ? "" : " again") + ". Every rank must call Floe.join()");
            } else {
                complete = false;
            }
        }
        if (!Files.isDirectory(folder.path())) throw new IOException("the folder is gone");
        return complete;
    }

    @Override
    public void setJoined(boolean joined) {
        Path mark = folder.joined(placement.rank());
        try {
            if (joined) Files.write(mark, new byte[0]);
            else Files.deleteIfExists(mark);
        } catch (IOException e) {
            throw unreachable(folder, e);
        }
    }

    private static FloeException unreachable(JobFolder folder, IOException cause) {
        return new FloeException(
                "cannot reach 'floe run' through " + folder.path() + " (" + cause + "). If it did not start this"
                        + " process, unset " + JobFolder.FOLDER_VARIABLE,
                cause);
    }
}
