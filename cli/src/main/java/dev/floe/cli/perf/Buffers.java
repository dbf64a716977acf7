package dev.floe.cli.perf;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * The buffers that one side sends from or receives into, in turn. Like {@code ucx_perftest}, it reuses a single one
 * unless the data is to be checked or to be cold.
 */
final class Buffers {
    private static final long COLD_BYTES = 256L << 20;
    private static final int MAX_BUFFERS = 1 << 18;

    private final MemorySegment[] buffers;
    private final MemorySegment block;
    private final Setup setup;
    private final boolean check;
    private long used;
    private long verified;

    public Buffers(Setup setup, int inFlight) {
        this.setup = setup;
        check = setup.workload().check();
        long stride = Math.max(64, (setup.size() + 63) & -64L);
        long wanted = Math.max(check ? inFlight : 1, setup.workload().cold() ? COLD_BYTES / stride : 1);
        buffers = new MemorySegment[Integer.highestOneBit((int) Math.min(wanted, MAX_BUFFERS) * 2 - 1)];
        long bytes = stride * buffers.length;
        block = setup.workload().heap()
                ? MemorySegment.ofArray(new long[Math.toIntExact(bytes / 8)])
                : setup.job().allocate(bytes);
        block.fill((byte) 1);
        Arrays.setAll(buffers, index -> block.asSlice(index * stride, setup.size()));
    }

    /** The next buffer to send from. */
    MemorySegment outgoing() {
        MemorySegment buffer = incoming();
        if (check) fill(buffer, used);
        return buffer;
    }

    /** The next buffer to receive into. */
    MemorySegment incoming() {
        return buffers[(int) used++ & (buffers.length - 1)];
    }

    /** Checks the oldest buffer that has been received into, if checking is on. */
    void arrived() {
        if (check) {
            MemorySegment buffer = buffers[(int) verified++ & (buffers.length - 1)];
            verify(buffer, verified);
        }
    }

    static void fill(MemorySegment buffer, long message) {
        for (long i = 0; i < buffer.byteSize(); i++) buffer.set(ValueLayout.JAVA_BYTE, i, expected(message, i));
    }

    static void verify(MemorySegment buffer, long message) {
        for (long i = 0; i < buffer.byteSize(); i++) {
            byte actual = buffer.get(ValueLayout.JAVA_BYTE, i);
            if (actual != expected(message, i)) {
                throw new IllegalStateException(
                        "byte " + i + " of message " + message + " is " + actual + ", not " + expected(message, i));
            }
        }
    }

    private static byte expected(long message, long index) {
        return (byte) (((message * 0x1_0000_01b3L + index) * 0x9e37_79b9_7f4a_7c15L) >>> 56);
    }

    public void free() {
        if (block.isNative()) setup.job().free(block);
    }
}
