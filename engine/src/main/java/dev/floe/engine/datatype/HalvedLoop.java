package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;

/**
 * Copies blocks that are too long for the JIT to vectorize, and too short to repay a call of its general copy. It takes
 * the first halves of many blocks and then their second halves, which may overlap the first.
 */
final class HalvedLoop extends FixedLoop {
    // With fewer blocks, a second loop costs more to start than it saves.
    private static final int FEWEST_BLOCKS = 24;
    // The halves may share a cache line, which should still be in the cache for the second.
    private static final int BATCH_BLOCKS = 256;

    private final Copier copier;
    private final FixedLoop halves;
    private final long size;
    private final long fromStep;
    private final long toStep;
    private final long secondHalf;

    HalvedLoop(MemorySegment from, MemorySegment to, long size, long fromStep, long toStep) {
        long half = (size + 15) / 16 * Long.BYTES;
        copier = Copier.between(from, to);
        halves = compiled(from, to, half, fromStep, toStep);
        secondHalf = size - half;
        this.size = size;
        this.fromStep = fromStep;
        this.toStep = toStep;
    }

    static boolean suits(long size, long fromStep, long toStep) {
        // The JIT vectorizes only short loop bodies, and steps that are powers of two need fewer instructions.
        long longest = Long.bitCount(fromStep) == 1 && Long.bitCount(toStep) == 1 ? 64 : 48;
        // Blocks that overwrite each other must be copied one after another.
        return size > longest && size <= 2 * longest && Math.abs(toStep) >= size;
    }

    @Override
    boolean serves(long size, long fromStep, long toStep) {
        return size == this.size && fromStep == this.fromStep && toStep == this.toStep;
    }

    @Override
    void copy(
            MemorySegment from,
            long fromAt,
            long fromRowStep,
            MemorySegment to,
            long toAt,
            long toRowStep,
            int rows,
            int count) {
        for (int row = 0; row < rows; row++, fromAt += fromRowStep, toAt += toRowStep) {
            if (count < FEWEST_BLOCKS) copier.anyStrided(from, fromAt, fromStep, to, toAt, toStep, count, size);
            else copyRow(from, fromAt, to, toAt, count);
        }
    }

    private void copyRow(MemorySegment from, long fromAt, MemorySegment to, long toAt, int count) {
        for (int done = 0; done < count; done += BATCH_BLOCKS) {
            int now = Math.min(BATCH_BLOCKS, count - done);
            halves.copy(from, fromAt + done * fromStep, secondHalf, to, toAt + done * toStep, secondHalf, 2, now);
        }
    }
}
