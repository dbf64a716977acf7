import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.foreign.MemorySegment;

/** A program with a mistake to debug: rank 1 leaves the header out of its buffer's size. */
public class Truncated {
    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            if (job.rank() == 0) job.send(1, 7, job.allocate(8 + 100 * Long.BYTES));
            if (job.rank() == 1) receiveRows(job, 100);
            job.barrier();
        }
    }

    static void receiveRows(Job job, int rows) {
        MemorySegment buffer = job.allocate(rows * Long.BYTES);
        job.receive(0, 7, buffer);
    }
}
