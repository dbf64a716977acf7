import com.sun.management.OperatingSystemMXBean;
import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.event.EventVariables;
import dev.floe.engine.event.Events;
import dev.floe.engine.event.Profile;
import dev.floe.engine.event.Recorder;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * What a recording costs two ranks. Whole jobs differ from each other by more than that, so it is measured inside one, in
 * two parts: short turns with the engine's events switched on and off, and the CPU time of all other threads, also
 * from before the recording. The argument is a folder for it.
 */
public class RecordingCost {
    static final int PAIRS = 401;
    static final long WARM_NANOS = 4_000_000_000L;
    static final long CPU_NANOS = 10_000_000_000L;

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            if (arguments.length != 1 || job.size() != 2) throw new IllegalArgumentException("run 2 ranks, with a FOLDER");
            MemorySegment data = job.allocate(8);
            Consumer<Integer> pingPong = peer -> {
                if (peer == 1) job.send(peer, 1, data);
                job.receive(peer, 1, data);
                if (peer == 0) job.send(peer, 1, data);
            };
            otherThreadsShare(job, false, pingPong);
            double before = otherThreadsShare(job, false, pingPong);
            Recorder.start(Path.of(arguments[0]), Profile.DEFAULT, EventVariables.MAX_SIZE.get(), null);
            // The first figures include the JIT's work on the recorder's own code.
            for (int round = 0; round < 4; round++) {
                double share = otherThreadsShare(job, true, pingPong);
                if (job.rank() == 0) System.out.printf("other threads: %.2f%% of a core, %.2f%% before%n", share, before);
            }
            measure(job, "latency", 10_000, pingPong);
            measure(job, "rate", 200_000, peer -> (peer == 1 ? job.isend(peer, 1, data) : job.ireceive(peer, 1, data)).await());
        }
    }

    static void measure(Job job, String name, int steps, Consumer<Integer> step) {
        for (long spent = 0; spent < WARM_NANOS; ) spent += turn(job, false, steps, step) + turn(job, true, steps, step);
        double[] ratios = new double[PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            boolean onFirst = pair % 2 == 0;
            double ratio = (double) turn(job, onFirst, steps, step) / turn(job, !onFirst, steps, step);
            ratios[pair] = onFirst ? ratio : 1 / ratio;
        }
        Arrays.sort(ratios);
        if (job.rank() != 0) return;
        System.out.printf(
                "%s: events on over off %.3f, middle half %.3f to %.3f%n",
                name, ratios[PAIRS / 2], ratios[PAIRS / 4], ratios[3 * PAIRS / 4]);
    }

    static double otherThreadsShare(Job job, boolean events, Consumer<Integer> step) {
        long before = otherThreadsNanos();
        long spent = 0;
        while (spent < CPU_NANOS) spent += turn(job, events, 100_000, step);
        return 100.0 * slowest(job, otherThreadsNanos() - before) / spent;
    }

    static long turn(Job job, boolean events, int steps, Consumer<Integer> step) {
        Events.on = events;
        int peer = 1 - job.rank();
        job.barrier();
        long start = System.nanoTime();
        for (int i = 0; i < steps; i++) step.accept(peer);
        return slowest(job, System.nanoTime() - start);
    }

    static long slowest(Job job, long nanos) {
        long[] both = {nanos};
        job.allreduce(MemorySegment.ofArray(both), Reduction.max(ValueLayout.JAVA_LONG));
        return both[0];
    }

    static long otherThreadsNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
                - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }
}
