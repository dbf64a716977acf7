package dev.floe.probes.debug;

import dev.floe.probes.os.Proc;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.LongUnaryOperator;

/** Reads another process's memory, which needs the right to trace it. A bad address gives an {@link IOException}. */
final class ProcessMemory implements AutoCloseable {
    private static final int MAX_BYTES = 1 << 20;

    private final RandomAccessFile file;
    private final LongUnaryOperator offsetOf;

    ProcessMemory(long pid) throws IOException {
        this(Proc.of(pid, "mem"), LongUnaryOperator.identity());
    }

    /** @param offsetOf gives where an address lies in the file, or -1 */
    ProcessMemory(String path, LongUnaryOperator offsetOf) throws IOException {
        file = new RandomAccessFile(path, "r");
        this.offsetOf = offsetOf;
    }

    ByteBuffer bytes(long address, long length) throws IOException {
        if (length < 0 || length > MAX_BYTES) throw new IOException("implausible length " + length);
        byte[] bytes = new byte[(int) length];
        file.seek(offsetOf.applyAsLong(address));
        file.readFully(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    long word(long address) throws IOException {
        return bytes(address, Long.BYTES).getLong();
    }

    int integer(long address) throws IOException {
        return bytes(address, Integer.BYTES).getInt();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
