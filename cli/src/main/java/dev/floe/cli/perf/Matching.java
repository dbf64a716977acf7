package dev.floe.cli.perf;

import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;

/**
 * Rank 0 keeps a queue of distinct tags at a fixed depth, with messages to itself. Each iteration matches one entry and
 * replaces it; the entries are visited in a scattered order.
 */
final class Matching extends Bench {
    private static final int STRIDE = 7919;
    private static final int FIRST_TAG = 100;
    private static final int LAP = 64;

    private final boolean posted;
    private final int depth;
    private final Request[] queue;
    private final MemorySegment target;
    private int at;

    Matching(Setup setup, boolean posted) {
        super(setup, 1);
        this.posted = posted;
        depth = leads ? setup.workload().depth() : 0;
        queue = new Request[depth];
        target = in.incoming();
        for (int i = 0; i < depth; i++) enqueue(i);
    }

    private void enqueue(int entry) {
        queue[entry] =
                posted ? job.ireceive(0, FIRST_TAG + entry, target) : job.isend(0, FIRST_TAG + entry, out.outgoing());
        if (!posted) job.worker().progress();
    }

    private void match(int entry) {
        if (posted) job.send(0, FIRST_TAG + entry, out.outgoing());
        else job.receive(0, FIRST_TAG + entry, target);
        queue[entry].await();
    }

    @Override
    void run(int iterations) {
        for (int i = 1; leads && i <= iterations; i++) {
            at = (at + STRIDE) % depth;
            match(at);
            enqueue(at);
            if (i % LAP == 0) lap(LAP);
        }
    }

    @Override
    void close() {
        for (int i = 0; i < depth; i++) match(i);
        super.close();
    }
}
