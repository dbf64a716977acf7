package dev.floe.cli.demo;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.datatype.Datatype;
import java.lang.foreign.MemorySegment;

/** Receives a struct whose type was built, as in MPI, from its fields' addresses. One of those is a null pointer's. */
final class BadUnpack {
    private static final int LABEL_BYTES = 16;
    private static final int PREFIX_BYTES = 5;

    private BadUnpack() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            if (job.rank() == 0) {
                job.ssend(1, 7, job.allocate(Long.BYTES + LABEL_BYTES));
                return;
            }
            MemorySegment particle = job.allocate(64);
            long label = particle.get(ADDRESS, Long.BYTES).address(); // The mistake: this pointer was never set.
            Datatype type = Datatype.struct(
                    new Datatype.Field("id", 0, Datatype.LONG),
                    new Datatype.Field("label", label + PREFIX_BYTES - particle.address(), LABEL_BYTES, Datatype.BYTE));
            job.receive(0, 7, type.over(particle, 1));
        }
    }
}
