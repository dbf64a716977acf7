package dev.floe.engine.memory.buffer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a peer on this host finds a worker's buffers.
 *
 * @param inode of the file, since a pid may mean another process in the peer's namespace
 */
public record HeapLocation(int descriptor, long inode) {
    static long inodeOf(int descriptor) throws IOException {
        return (Long) Files.getAttribute(Path.of("/proc/self/fd/" + descriptor), "unix:ino");
    }
}
