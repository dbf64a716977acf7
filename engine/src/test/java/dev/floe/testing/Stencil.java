package dev.floe.testing;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A job for top to watch. Its ranks trade halos of two sizes in a ring, and report to rank 0. A file named
 * {@code fail} in the given folder makes rank 1 throw, and one named {@code end} ends the job.
 */
public final class Stencil {
    private Stencil() {}

    public static void main(String[] arguments) throws InterruptedException {
        Path orders = Path.of(arguments[0]);
        // Closed only on success, so that the peers of a failed rank wait for it.
        Job job = Floe.join();
        MemorySegment out = job.allocate(1 << 18);
        MemorySegment in = job.allocate(1 << 18);
        MemorySegment end = job.allocate(1);
        job.worker().memory().register(job.allocate(1 << 20));
        for (int i = 0; i < 6; i++)
            job.worker().memory().register(i % 2 == 0 ? out : in).close();
        if (job.rank() == 0) job.send(1, 77, end);
        for (int step = 0; end.get(ValueLayout.JAVA_BYTE, 0) == 0; step++) {
            for (int i = 0; i < 5 + 4 * Math.sin(step / 40.0); i++) exchange(job, out, in);
            if (job.rank() == 1 && Files.exists(orders.resolve("fail"))) {
                throw new IllegalStateException("the grid has diverged");
            }
            if (Files.exists(orders.resolve("end"))) end.fill((byte) 1);
            job.broadcast(0, end);
            if (job.rank() != 0) job.send(0, 3, out.asSlice(0, 4096));
            for (int rank = 1; job.rank() == 0 && rank < job.size(); rank++) job.receive(rank, 3, in);
            Thread.sleep(40);
        }
        if (job.rank() == 1) job.receive(0, 77, end);
        job.close();
    }

    private static void exchange(Job job, MemorySegment out, MemorySegment in) {
        int next = (job.rank() + 1) % job.size();
        int previous = (job.rank() + job.size() - 1) % job.size();
        var forward = job.isend(next, 1, out.asSlice(0, 1 << 16));
        job.receive(previous, 1, in);
        forward.await();
        var backward = job.isend(previous, 2, out.asSlice(0, 4096));
        job.receive(next, 2, in);
        backward.await();
    }
}
