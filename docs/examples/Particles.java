import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.datatype.Datatype;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;

/** Sends structs that a memory layout describes, and shows how a type that does not fit is refused. */
public class Particles {
    static final MemoryLayout PARTICLE = MemoryLayout.structLayout(
            JAVA_INT.withName("id"),
            MemoryLayout.paddingLayout(4),
            MemoryLayout.sequenceLayout(3, JAVA_DOUBLE).withName("position"));

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            Datatype particle = Datatype.of(PARTICLE);
            MemorySegment particles = job.allocate(3 * particle.extent());
            if (job.rank() == 0) {
                for (int i = 0; i < 3; i++) particles.set(JAVA_INT, i * particle.extent(), 100 + i);
                job.send(1, 1, particle.over(particles, 3));
            } else if (job.rank() == 1) {
                long bytes = job.receive(0, 1, particle.over(particles, 3)).length();
                int lastId = particles.get(JAVA_INT, 2 * particle.extent());
                if (bytes != 3 * 28 || lastId != 102) throw new AssertionError(bytes + " bytes, id " + lastId);
                System.out.println("3 particles came in " + bytes + " bytes");
                try {
                    particle.over(particles.asSlice(0, 84), 3);
                    throw new AssertionError("the segment is too short");
                } catch (IllegalArgumentException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
