package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;

/** One plan, repeated at a stride. */
final class Loop extends Plan {
    // A batch is passed over once for each piece of the body, so it must stay in the first-level cache.
    private static final long BATCH_BYTES = 8192;
    private static final long CACHE_LINE = 64;
    // A loop shorter than this costs more to start than to run.
    private static final long SHORT = 8;

    private final long count;
    private final long stride;
    private final Plan body;
    private final int batch;
    private final boolean overlaps;

    private Loop(long count, long stride, Plan body) {
        super(
                count * body.size,
                body.low + Math.min(0, (count - 1) * stride),
                body.high + Math.max(0, (count - 1) * stride));
        this.count = count;
        this.stride = stride;
        this.body = body;
        long span = body.high - body.low;
        long touched = Math.max(body.size, Math.min(Math.abs(stride), Math.max(span, CACHE_LINE)));
        boolean onePass = body instanceof Run || (body instanceof Loop inner && inner.isRow());
        batch = onePass ? Copier.MAX_BLOCKS : (int) Math.max(1, BATCH_BYTES / touched);
        overlaps = !onePass && Math.abs(stride) < span;
    }

    /** Whether one call of the copier can take any number of instances, each as a row of blocks. */
    private boolean isRow() {
        return body instanceof Run && count >= SHORT && count <= Copier.MAX_BLOCKS;
    }

    static Plan of(long count, long stride, Plan body) {
        if (count == 0 || body.size == 0) return Run.EMPTY;
        if (count == 1) return body;
        if (body instanceof Run && stride == body.size) return new Run(count * body.size);
        if (body instanceof Loop inner && stride % inner.count == 0 && stride / inner.count == inner.stride) {
            return new Loop(count * inner.count, inner.stride, inner.body);
        }
        return new Loop(count, stride, body);
    }

    @Override
    void copy(
            MemorySegment memory,
            long at,
            MemorySegment flat,
            long flatAt,
            long position,
            long length,
            boolean packing,
            Copier copier) {
        if (length == size) {
            copyWhole(memory, at, flat, flatAt, count, packing, copier);
            return;
        }
        long each = body.size;
        long index = position / each;
        long skipped = position - index * each;
        long done = 0;
        if (skipped > 0) {
            done = Math.min(length, each - skipped);
            body.copy(memory, at + index++ * stride, flat, flatAt, skipped, done, packing, copier);
        }
        long whole = (length - done) / each;
        copyWhole(memory, at + index * stride, flat, flatAt + done, whole, packing, copier);
        done += whole * each;
        if (done < length) {
            body.copy(memory, at + (index + whole) * stride, flat, flatAt + done, 0, length - done, packing, copier);
        }
    }

    private void copyWhole(
            MemorySegment memory,
            long at,
            MemorySegment flat,
            long flatAt,
            long total,
            boolean packing,
            Copier copier) {
        int most = overlaps && !packing ? 1 : batch;
        for (long done = 0; done < total; done += most) {
            int now = (int) Math.min(most, total - done);
            long next = at + done * stride;
            long flatNext = flatAt + done * body.size;
            if (now == 1) body.copy(memory, next, flat, flatNext, 0, body.size, packing, copier);
            else body.copyEach(memory, next, stride, flat, flatNext, body.size, now, packing, copier);
        }
    }

    @Override
    void copyEach(
            MemorySegment memory,
            long at,
            long outerStride,
            MemorySegment flat,
            long flatAt,
            long flatStride,
            int instances,
            boolean packing,
            Copier copier) {
        if (isRow()) {
            long each = body.size;
            int blocks = (int) count;
            if (packing)
                copier.strided(
                        memory, at, stride, outerStride, flat, flatAt, each, flatStride, instances, blocks, each);
            else
                copier.strided(
                        flat, flatAt, each, flatStride, memory, at, stride, outerStride, instances, blocks, each);
        } else if (count < SHORT && count < instances) {
            for (long i = 0; i < count; i++) {
                long flatNext = flatAt + i * body.size;
                body.copyEach(
                        memory, at + i * stride, outerStride, flat, flatNext, flatStride, instances, packing, copier);
            }
        } else {
            for (int i = 0; i < instances; i++) {
                copyWhole(memory, at + i * outerStride, flat, flatAt + i * flatStride, count, packing, copier);
            }
        }
    }
}
