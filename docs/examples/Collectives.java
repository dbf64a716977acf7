import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Integrates to pi on all ranks, and then has the even and the odd ranks each list their members. */
public class Collectives {
    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            int[] steps = {job.rank() == 0 ? 100_000 : 0};
            job.broadcast(0, steps, 0, 1);

            double part = 0;
            for (int i = job.rank(); i < steps[0]; i += job.size()) {
                double x = (i + 0.5) / steps[0];
                part += 4 / (1 + x * x) / steps[0];
            }
            double pi = job.allreduce(part, Reduction.sum(JAVA_DOUBLE));
            if (Math.abs(pi - Math.PI) > 1e-9) throw new AssertionError(pi);

            try (Group half = job.split(job.rank() % 2, job.rank())) {
                int[] members = new int[half.size()];
                half.allgather(MemorySegment.ofArray(new int[] {job.rank()}), MemorySegment.ofArray(members));
                if (members[members.length - 1] != job.rank() % 2 + 2 * (half.size() - 1)) throw new AssertionError();
                if (half.rank() == 0) System.out.printf("ranks %s agree on %.8f%n", Arrays.toString(members), pi);
            }
        }
    }
}
