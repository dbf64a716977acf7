package dev.floe.engine.datatype;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Several plans, each at an offset of its own. */
final class Sequence extends Plan {
    // Longer sequences are shared, not copied, or a type that doubles at each level would have an exponential plan.
    private static final int MAX_INLINED = 16;

    private final long[] offsets;
    private final Plan[] steps;
    // Where each step begins in the flat bytes, and at the end their size.
    private final long[] starts;

    private Sequence(long[] offsets, Plan[] steps, long[] starts, long low, long high) {
        super(starts[steps.length], low, high);
        this.offsets = offsets;
        this.steps = steps;
        this.starts = starts;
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
        int found = position == 0 ? 0 : Arrays.binarySearch(starts, position);
        int index = found >= 0 ? found : -found - 2;
        long skipped = position - starts[index];
        for (long done = 0; done < length; index++) {
            Plan step = steps[index];
            long now = Math.min(length - done, step.size - skipped);
            step.copy(memory, at + offsets[index], flat, flatAt + done, skipped, now, packing, copier);
            done += now;
            skipped = 0;
        }
    }

    @Override
    void copyEach(
            MemorySegment memory,
            long at,
            long stride,
            MemorySegment flat,
            long flatAt,
            long flatStride,
            int count,
            boolean packing,
            Copier copier) {
        for (int i = 0; i < steps.length; i++) {
            steps[i].copyEach(
                    memory, at + offsets[i], stride, flat, flatAt + starts[i], flatStride, count, packing, copier);
        }
    }

    /** Collects steps, dropping the empty ones and merging adjacent runs. */
    static final class Builder {
        private final List<Placed> placed = new ArrayList<>();

        void add(long offset, Plan plan) {
            if (plan.size == 0) return;
            if (plan instanceof Sequence inner && inner.steps.length <= MAX_INLINED) {
                for (int i = 0; i < inner.steps.length; i++) append(offset + inner.offsets[i], inner.steps[i]);
            } else {
                append(offset, plan);
            }
        }

        private void append(long offset, Plan plan) {
            if (plan instanceof Run && !placed.isEmpty()) {
                Placed last = placed.getLast();
                if (last.plan() instanceof Run run && last.offset() + run.size == offset) {
                    placed.set(placed.size() - 1, new Placed(last.offset(), new Run(run.size + plan.size)));
                    return;
                }
            }
            placed.add(new Placed(offset, plan));
        }

        Placed build() {
            if (placed.isEmpty()) return new Placed(0, Run.EMPTY);
            Placed first = placed.getFirst();
            if (placed.size() == 1) return first;
            long stride = placed.get(1).offset() - first.offset();
            Plan plan = isRegular(stride) ? Loop.of(placed.size(), stride, first.plan()) : sequence(first.offset());
            return new Placed(first.offset(), plan);
        }

        private boolean isRegular(long stride) {
            Plan first = placed.getFirst().plan();
            for (int i = 1; i < placed.size(); i++) {
                Plan plan = placed.get(i).plan();
                boolean alike =
                        plan.equals(first) || (plan instanceof Run && first instanceof Run && plan.size == first.size);
                if (!alike || placed.get(i).offset() - placed.get(i - 1).offset() != stride) return false;
            }
            return true;
        }

        private Sequence sequence(long origin) {
            long[] offsets = new long[placed.size()];
            Plan[] steps = new Plan[placed.size()];
            long[] starts = new long[placed.size() + 1];
            long low = 0;
            long high = 0;
            for (int i = 0; i < steps.length; i++) {
                offsets[i] = placed.get(i).offset() - origin;
                steps[i] = placed.get(i).plan();
                starts[i + 1] = starts[i] + steps[i].size;
                low = Math.min(low, offsets[i] + steps[i].low);
                high = Math.max(high, offsets[i] + steps[i].high);
            }
            return new Sequence(offsets, steps, starts, low, high);
        }
    }
}
