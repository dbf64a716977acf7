package dev.floe.engine.control;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An address for a socket file of any depth. A path too long for the kernel is reached through a temporary link. */
final class SocketPath implements AutoCloseable {
    /** The kernel takes 108 bytes, and the JDK two fewer. */
    private static final int MAX_PATH_LENGTH = 106;

    private final Path reachable;
    private final @Nullable Path privateFolder;

    SocketPath(Path socket) throws IOException {
        Path absolute = socket.toAbsolutePath();
        if (absolute.toString().getBytes(StandardCharsets.UTF_8).length <= MAX_PATH_LENGTH) {
            reachable = absolute;
            privateFolder = null;
            return;
        }
        // Not java.io.tmpdir, which may be just as deep.
        Path shallow = Files.isWritable(Path.of("/tmp")) ? Path.of("/tmp") : Path.of("/dev/shm");
        privateFolder = Files.createTempDirectory(shallow, "floe");
        Path link = Files.createSymbolicLink(privateFolder.resolve("d"), absolute.getParent());
        reachable = link.resolve(absolute.getFileName());
    }

    UnixDomainSocketAddress address() {
        return UnixDomainSocketAddress.of(reachable);
    }

    @Override
    public void close() throws IOException {
        if (privateFolder == null) return;
        Files.deleteIfExists(privateFolder.resolve("d"));
        Files.deleteIfExists(privateFolder);
    }
}
