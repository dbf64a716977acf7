package dev.floe.cli.soak;

import dev.floe.engine.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The processes of one soak, and what they share. Closing kills those that still run, as does the end of the JVM. */
final class Members implements AutoCloseable {
    final Path folder;
    /** The command prefix that gives a process a {@code /dev/shm} of its own, or nothing. */
    final List<String> isolation;

    final int count;
    final String secret = HexFormat.of().formatHex(Platform.randomBytes(16));
    final List<Member> all = new CopyOnWriteArrayList<>();
    // A member that is stopped would not notice the end of its input.
    private final Thread hook = new Thread(() -> all.forEach(Member::close));

    Members(Path folder, List<String> isolation, int count) {
        this.folder = folder;
        this.isolation = isolation;
        this.count = count;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    Path stateFolder() {
        return folder.resolve("state");
    }

    /** Lets each close its workers and exit, which must leave nothing behind. */
    void finish() throws Finding, IOException, InterruptedException {
        for (Member member : all) member.finish();
        try (Stream<Path> files = Files.list(stateFolder())) {
            List<Path> left = files.toList();
            if (!left.isEmpty()) throw new Finding("the ranks left " + left + " behind");
        }
    }

    @Override
    public void close() {
        all.forEach(Member::close);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) {
            // The hook has killed the members, which is no finding: wait for the JVM to halt.
            while (true) LockSupport.park();
        }
    }
}
