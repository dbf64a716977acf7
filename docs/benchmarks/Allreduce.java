import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Times allreduce, a sum of doubles, as allreduce.c does. Prints: "allreduce sum", bytes, median nanoseconds. */
public class Allreduce {
    static final int SAMPLES = 9;
    static final int LARGEST = 1 << 20;
    static final Reduction SUM = Reduction.sum(JAVA_DOUBLE);

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            MemorySegment input = job.allocate(LARGEST);
            MemorySegment result = job.allocate(LARGEST);
            for (int i = 0; i < LARGEST / 8; i++) input.setAtIndex(JAVA_DOUBLE, i, i + 1);
            // Both sizes run before either is timed. The pauses let the JIT work when the ranks fill every core.
            for (int round = 0; round < 20; round++) {
                sample(job, input.asSlice(0, 8), result.asSlice(0, 8), 20_000);
                sample(job, input, result, 100);
                LockSupport.parkNanos(50_000_000);
            }
            measure(job, input.asSlice(0, 8), result.asSlice(0, 8), 50_000);
            measure(job, input, result, 100);
        }
    }

    static void measure(Job job, MemorySegment input, MemorySegment result, int calls) {
        double[] nanos = new double[SAMPLES];
        sample(job, input, result.fill((byte) 0), calls);
        for (int i = 0; i < SAMPLES; i++) nanos[i] = sample(job, input, result, calls);
        Arrays.sort(nanos);
        long count = input.byteSize() / 8;
        if (result.getAtIndex(JAVA_DOUBLE, count - 1) != job.size() * count) throw new AssertionError("wrong sum");
        if (job.rank() == 0) System.out.printf("allreduce sum %d %.0f%n", input.byteSize(), nanos[SAMPLES / 2]);
    }

    static double sample(Job job, MemorySegment input, MemorySegment result, int calls) {
        job.barrier();
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) job.allreduce(input, result, SUM);
        return (double) (System.nanoTime() - start) / calls;
    }
}
