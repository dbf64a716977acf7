package dev.floe.engine.bootstrap;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;

/** Streams over an inherited file descriptor, which the JDK has no way to open. */
record Descriptor(int number) {
    boolean isSocket() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + number))
                    .toString()
                    .startsWith("socket:");
        } catch (IOException closed) {
            return false;
        }
    }

    InputStream input() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment buffer = arena.allocate(length);
                    int count = (int) transfer(Libc.READ, buffer);
                    MemorySegment.copy(buffer, ValueLayout.JAVA_BYTE, 0, bytes, offset, count);
                    return count == 0 && length > 0 ? -1 : count;
                }
            }
        };
    }

    OutputStream output() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment rest =
                            arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes).asSlice(offset, length);
                    while (rest.byteSize() > 0) rest = rest.asSlice(transfer(Libc.WRITE, rest));
                }
            }
        };
    }

    private long transfer(CFunction function, MemorySegment buffer) throws OsException {
        long result;
        do {
            result = function.callLong(number, buffer.address(), buffer.byteSize());
        } while (result == -Errno.EINTR);
        return OsException.check(result, function.name() + " descriptor " + number);
    }
}
