package dev.floe.cli.trust;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.control.ControlClient;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.os.UnixSockets;
import dev.floe.engine.ring.RingLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;

/** Another user of the host, who knows more of the test's job than a real one could. */
public final class Neighbour {
    /** Takes a control socket, its pid, and a file with that rank's shared-memory address. */
    public static void main(String[] arguments) throws IOException {
        try {
            new ControlClient(Path.of(arguments[0]), Long.parseLong(arguments[1]), Duration.ofSeconds(90))
                    .call("set", "protocol_eager_limit", "1");
        } catch (FloeException e) {
            System.out.println(e.getMessage());
        }
        System.out.println(offerRing(Files.readAllBytes(Path.of(arguments[2]))) ? "ring taken" : "ring refused");
    }

    private static boolean offerRing(byte[] address) throws IOException {
        RingLayout layout = RingLayout.of(0);
        int socket = Sockets.open(Sockets.AF_UNIX);
        try (SharedFile ring = SharedFile.unnamed(Path.of("/dev/shm"), layout.totalBytes())) {
            String name = "floe-" + HexFormat.of().formatHex(address, 0, 16);
            if (Sockets.connect(socket, UnixSockets.address(name)) != 0) throw new IOException("no such rank");
            byte[] hello = ByteBuffer.allocate(32)
                    .put(address, 16, 16)
                    .putLong(0)
                    .putLong(layout.dataBytes())
                    .array();
            try {
                UnixSockets.send(socket, hello, ring.descriptor());
            } catch (OsException hungUp) {
                return false;
            }
            return !Sockets.await(socket, Sockets.READABLE, 60_000);
        }
    }
}
