import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RequestException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Every rank draws tickets from a counter of rank 0, and puts each ticket's square into rank 0's table. */
public class RemoteCounter {
    private static final int TICKETS = 100;

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            MemorySegment table = job.allocate(8 + 8 * TICKETS);
            try (Region region = job.memory().register("squares", table, Region.Access.READ_WRITE)) {
                byte[] key = Arrays.copyOf(region.key(), Region.MAX_KEY_BYTES);
                job.broadcast(0, MemorySegment.ofArray(key));
                try (RemoteRegion remote = job.endpoint(0).unpack(key)) {
                    work(remote);
                    job.barrier();
                    if (job.rank() == job.size() - 1) check(remote);
                }
                job.barrier();
            }
        }
    }

    private static void work(RemoteRegion remote) {
        long ticket;
        while ((ticket = remote.atomicLong(RemoteRegion.Atomic.ADD, 0, 1)) < TICKETS) {
            remote.put(8 + 8 * ticket, MemorySegment.ofArray(new long[] {ticket * ticket}));
        }
    }

    private static void check(RemoteRegion remote) {
        MemorySegment squares = MemorySegment.ofArray(new long[TICKETS]);
        remote.get(8, squares);
        long sum = Arrays.stream(squares.toArray(JAVA_LONG)).sum();
        if (sum != 328_350) throw new AssertionError(sum);
        System.out.println("the squares add up to " + sum + "; direct: " + remote.isDirect());
        try {
            remote.get(16, squares);
            throw new AssertionError("a get past the end was allowed");
        } catch (RequestException refused) {
            System.out.println(refused.getMessage());
        }
    }
}
