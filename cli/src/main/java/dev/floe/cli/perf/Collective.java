package dev.floe.cli.perf;

import dev.floe.engine.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A collective of all ranks, over and over. */
final class Collective extends Bench {
    enum Kind {
        BARRIER,
        BROADCAST,
        ALLREDUCE
    }

    private static final Reduction SUM = Reduction.sum(ValueLayout.JAVA_LONG);

    private final Kind kind;
    private final boolean check;

    Collective(Setup setup, Kind kind) {
        super(setup, 1);
        this.kind = kind;
        check = setup.workload().check();
    }

    @Override
    void run(int iterations) {
        for (int i = 0; i < iterations; i++) {
            switch (kind) {
                case BARRIER -> job.barrier();
                case BROADCAST -> broadcast();
                case ALLREDUCE -> allreduce();
            }
            lap(1);
        }
    }

    private void broadcast() {
        job.broadcast(0, leads ? out.outgoing() : in.incoming());
        if (!leads) in.arrived();
    }

    private void allreduce() {
        MemorySegment input = out.outgoing();
        MemorySegment result = in.incoming();
        job.allreduce(input, result, SUM);
        for (long at = 0; check && at < input.byteSize(); at += Long.BYTES) {
            if (result.get(ValueLayout.JAVA_LONG, at) != input.get(ValueLayout.JAVA_LONG, at) * job.size()) {
                throw new IllegalStateException("the sum at byte " + at + " is wrong");
            }
        }
    }

    @Override
    void finish() {
        job.barrier();
    }
}
