package dev.floe.cli.soak;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Sockets;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A process of the soak. It obeys its standard input, and ends with it. */
public final class MemberMain {
    private static final Path BALLAST = Path.of("/dev/shm/floe-soak-ballast");
    private static final int SO_ACCEPTCONN = 30;
    private static final int SHUT_RDWR = 2;

    private MemberMain() {}

    /** Takes the number of other members and a seed.  */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        MemberInput orders = new MemberInput();
        try (Traffic traffic =
                new Traffic(Integer.parseInt(arguments[0]), Long.parseLong(arguments[1]), orders.secret)) {
            orders.serve(traffic.port(), words -> obey(traffic, words));
        }
    }

    private static List<Long> obey(Traffic traffic, String[] words) throws IOException, InterruptedException {
        return switch (MemberCommand.valueOf(words[0])) {
            case CALL -> {
                for (int i = 1; i < words.length; i++) traffic.direct(i - 1, Integer.parseInt(words[i]));
                yield List.of(0L);
            }
            case PROGRESS -> traffic.progress();
            case TOTALS ->
                List.of(traffic.bytes.get(), traffic.finished.get(), traffic.broken.get(), (long) traffic.underWay());
            case MEASURE -> Gauges.read();
            case RESET -> List.of(resetConnections());
            case FILL -> List.of(fill());
            case EMPTY -> List.of(Files.deleteIfExists(BALLAST) ? 1L : 0L);
            case SPAWN ->
                List.of((long) new ProcessBuilder("sh", "-c", ":").start().waitFor());
            case VISIT -> throw new IllegalArgumentException("only a service has clients");
        };
    }

    /** Breaks this process's own connections under the engine, and gives how many. */
    private static long resetConnections() {
        long count = 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment unspecified = arena.allocate(16);
            for (int descriptor : Gauges.descriptors()) {
                if (!isConnection(descriptor)) continue;
                // Connecting a TCP socket to no address sends a reset. A shared-memory ring's socket can only be shut.
                boolean reset = Sockets.connect(descriptor, unspecified) == 0;
                if (reset || CFunction.libc("shutdown").callInt(descriptor, SHUT_RDWR) == 0) count++;
            }
        }
        return count;
    }

    private static boolean isConnection(int descriptor) {
        try {
            return Sockets.option(descriptor, Sockets.SOL_SOCKET, SO_ACCEPTCONN, Integer.BYTES)
                            .getInt()
                    == 0;
        } catch (OsException noSocket) {
            return false;
        }
    }

    /** Ordered only of a member whose {@code /dev/shm} is its own. Gives the bytes that it took. */
    private static long fill() throws IOException {
        byte[] page = new byte[4096];
        try (OutputStream out = new FileOutputStream(BALLAST.toFile())) {
            for (long left = Member.SHARED_MEMORY_BYTES; left > 0; left -= page.length) out.write(page);
        } catch (IOException full) {
            // That is the aim.
        }
        return Files.exists(BALLAST) ? Files.size(BALLAST) : 0;
    }
}
