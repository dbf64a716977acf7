package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The innermost copies, from one kind of segment to another. Every access keeps its bounds and lifetime checks.
 *
 * <p>Native memory and each type of array have a segment class of their own, and a loop that has seen several of them
 * runs tens of times slower for all. So each pair of classes gets its own copy of {@link CopierTemplate}.
 *
 * <p>With a constant block size and strides, the JIT also moves the checks out of the loop and uses vector registers.
 * So a pattern that has been copied a lot gets a {@link FixedLoop}, as long as its slot in a small table is free.
 */
abstract class Copier {
    // Copying this many blocks takes about as long as loading and compiling a loop for them.
    static final long HOT_BLOCKS = 1 << 23;
    /** The most blocks in a row of {@link #strided}. */
    static final int MAX_BLOCKS = 1 << 14;

    private static final int SLOT_BITS = 8;
    private static final ClassValue<ClassValue<Copier>> BY_CLASSES = new ClassValue<>() {
        @Override
        protected ClassValue<Copier> computeValue(Class<?> from) {
            return new ClassValue<>() {
                @Override
                protected Copier computeValue(Class<?> to) {
                    return Templates.instantiate(Copier.class, "CopierTemplate", from, to);
                }
            };
        }
    };

    // Threads race on both tables. The worst outcome is a late or a wasted loop, as loops have no state.
    private final long[] blocksCopied = new long[1 << SLOT_BITS];
    private final @Nullable FixedLoop[] loops = new FixedLoop[1 << SLOT_BITS];

    static Copier between(MemorySegment from, MemorySegment to) {
        return BY_CLASSES.get(from.getClass()).get(to.getClass());
    }

    abstract boolean serves(MemorySegment from, MemorySegment to);

    abstract void block(MemorySegment from, long fromAt, MemorySegment to, long toAt, long size);

    /** Copies {@code rows} rows of {@code count} blocks of one size, in order. */
    final void strided(
            MemorySegment from,
            long fromAt,
            long fromStep,
            long fromRowStep,
            MemorySegment to,
            long toAt,
            long toStep,
            long toRowStep,
            int rows,
            int count,
            long size) {
        int slot = (int) ((((size * 8191 + fromStep) * 8191 + toStep) * 0x9e3779b97f4a7c15L) >>> -SLOT_BITS);
        FixedLoop loop = loops[slot];
        if (loop != null && loop.serves(size, fromStep, toStep)) {
            loop.copy(from, fromAt, fromRowStep, to, toAt, toRowStep, rows, count);
            return;
        }
        for (int row = 0; row < rows; row++) {
            anyStrided(from, fromAt + row * fromRowStep, fromStep, to, toAt + row * toRowStep, toStep, count, size);
        }
        if (loop != null) return;
        blocksCopied[slot] += (long) rows * count;
        if (blocksCopied[slot] >= HOT_BLOCKS) loops[slot] = FixedLoop.of(from, to, size, fromStep, toStep);
    }

    abstract void anyStrided(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            int count,
            long size);
}
