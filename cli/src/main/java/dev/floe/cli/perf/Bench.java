package dev.floe.cli.perf;

import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import org.HdrHistogram.Histogram;

/** One test at one size. Both ranks of the pair call {@link #run} with the same count, and rank 0 keeps the time. */
abstract class Bench {
    private static final long PICOS = 1000;

    final Job job;
    final int peer;
    final boolean leads;
    final int window;
    final Buffers out;
    final Buffers in;
    /** Picoseconds for each operation. */
    final Histogram times = new Histogram(3_600_000_000_000L * PICOS, 3);

    private long lastLap;

    /** {@code inFlight} is how many buffers of a side may be in use at once. */
    Bench(Setup setup, int inFlight) {
        job = setup.job();
        peer = setup.peer();
        leads = setup.leads();
        window = inFlight;
        out = new Buffers(setup, inFlight);
        in = new Buffers(setup, inFlight);
    }

    /** Does this many iterations. It returns on rank 0 only when they have all taken effect. */
    abstract void run(int iterations);

    /** What an iteration's time is divided by: a ping-pong reports half its round trip. */
    int legs() {
        return 1;
    }

    /** Ends a batch of calls of {@link #run}. */
    void finish() {}

    final void restart() {
        times.reset();
        lastLap = 0;
    }

    /** Records the time since the last lap, over this many iterations. */
    final void lap(int iterations) {
        if (!leads) return;
        long now = System.nanoTime();
        if (lastLap != 0)
            times.recordValueWithCount((now - lastLap) * PICOS / ((long) iterations * legs()), iterations);
        lastLap = now;
    }

    /** Lets rank 0 wait until its peer has got this far. */
    final void acknowledge() {
        if (leads) job.receive(peer, 0, MemorySegment.NULL);
        else job.send(peer, 0, MemorySegment.NULL);
    }

    static void awaitAll(Request[] requests, int count) {
        for (int i = 0; i < count; i++) requests[i].await();
    }

    void close() {
        out.free();
        in.free();
    }
}
