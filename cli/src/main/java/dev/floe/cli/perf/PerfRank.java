package dev.floe.cli.perf;

import com.sun.management.ThreadMXBean;
import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** One rank of {@code floe perf}. Rank 0 decides the counts, and prints each result as a marked line. */
public final class PerfRank {
    static final String MARK = "measured:";

    private static final long ROUND_NANOS = 50_000_000;
    private static final long MAX_WARM_UP_NANOS = 10_000_000_000L;
    private static final int SETTLED_ROUNDS = 6;
    // Many short calls get the loop compiled as a method of its own, as it would be in a long-running program.
    private static final int WINDOWS_PER_CALL = 8;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Group group;
    private final Setup setup;
    private final Bench bench;

    private PerfRank(Group group, Setup setup, Bench bench) {
        this.group = group;
        this.setup = setup;
        this.bench = bench;
    }

    public static void main(String[] arguments) {
        Workload workload = Workload.of(arguments);
        if (workload.mixed()) ProfilePollution.overTcp();
        try (Job job = Floe.join();
                Group pair = job.split(Math.min(job.rank() / 2, 1), 0)) {
            connectBystanders(job);
            if (workload.mixed()) ProfilePollution.inJob(job);
            for (PerfTest test : workload.tests()) {
                for (long size : workload.sizes()) {
                    if (test.isCollective() || job.rank() < 2)
                        run(test, test.isCollective() ? job : pair, new Setup(job, workload, size));
                }
            }
            job.barrier();
        }
    }

    private static void connectBystanders(Job job) {
        for (int other = 0; other < job.size(); other++) {
            if ((job.rank() < 2) == (other < 2)) continue;
            job.send(other, 0, MemorySegment.NULL);
            job.receive(other, 0, MemorySegment.NULL);
        }
        job.barrier();
    }

    private static void run(PerfTest test, Group group, Setup setup) {
        Bench bench = test.create(setup);
        group.barrier();
        Measurement result = new PerfRank(group, setup, bench).measure(test);
        if (setup.leads()) System.out.println(MARK + result.toCsv());
        group.barrier();
        bench.close();
    }

    private Measurement measure(PerfTest test) {
        Workload workload = setup.workload();
        double nanosEach = warmUp();
        long iterations = workload.iterations() >= 0
                ? workload.iterations()
                : leadersValue((long) Math.max(bench.window, workload.nanos() / nanosEach));
        long collections = collections();
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        double each = (double) timed(iterations) / iterations / bench.legs();
        long[] costs = {THREADS.getCurrentThreadAllocatedBytes() - allocated, collections() - collections};
        group.allreduce(MemorySegment.ofArray(costs), Reduction.max(ValueLayout.JAVA_LONG));
        boolean alone = test == PerfTest.TAG_POSTED || test == PerfTest.TAG_UNEXPECTED;
        long bytes = test == PerfTest.BARRIER ? 0 : setup.size();
        return new Measurement(
                test.label(),
                setup.job().endpoint(alone ? 0 : setup.peer()).transport(),
                bytes,
                iterations,
                each,
                percentile(50, each),
                percentile(99, each),
                percentile(99.9, each),
                percentile(workload.percentile(), each),
                1e9 / each,
                bytes * 1e9 / each / (1 << 20),
                (double) costs[0] / iterations,
                costs[1]);
    }

    // A run too short for one lap has only its average.
    private double percentile(double rank, double average) {
        return bench.times.getTotalCount() == 0 ? average : bench.times.getValueAtPercentile(rank) / 1000.0;
    }

    /** Gives the nanoseconds that an iteration took at the end. */
    private double warmUp() {
        long asked = setup.workload().warmUp();
        if (asked == 0 && setup.workload().iterations() >= 0) return 0;
        if (asked >= 0) return (double) timed(Math.max(1, asked)) / Math.max(1, asked);
        long start = System.nanoTime();
        long count = 1;
        long compiled = -1;
        int settled = 0;
        while (true) {
            double each = (double) timed(count) / count;
            long[] compiling = {ManagementFactory.getCompilationMXBean().getTotalCompilationTime()};
            group.allreduce(MemorySegment.ofArray(compiling), Reduction.sum(ValueLayout.JAVA_LONG));
            // The bookkeeping between rounds gets compiled too, a millisecond at a time.
            settled = compiling[0] - compiled <= 2 && each * count > ROUND_NANOS / 4.0 ? settled + 1 : 0;
            compiled = compiling[0];
            boolean done = settled >= SETTLED_ROUNDS || System.nanoTime() - start > MAX_WARM_UP_NANOS;
            count = leadersValue(done ? 0 : Math.clamp((long) (ROUND_NANOS / each), 1, count * 8));
            if (count == 0) return each;
        }
    }

    private long timed(long iterations) {
        bench.restart();
        group.barrier();
        long start = System.nanoTime();
        long perCall = (long) Math.max(bench.window, 32) * WINDOWS_PER_CALL;
        for (long left = iterations; left > 0; left -= perCall) bench.run((int) Math.min(left, perCall));
        bench.finish();
        return System.nanoTime() - start;
    }

    private long leadersValue(long value) {
        long[] shared = {value};
        group.broadcast(0, MemorySegment.ofArray(shared));
        return shared[0];
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
