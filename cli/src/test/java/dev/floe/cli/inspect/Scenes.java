package dev.floe.cli.inspect;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.memory.pool.Pool;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** Programs that get stuck in known ways. */
public final class Scenes {
    private Scenes() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Floe.join()) {
            MemorySegment small = job.allocate(8);
            switch (arguments[0]) {
                case "mismatch" -> mismatch(job, small);
                case "cycle" -> {
                    if (job.rank() == 3) return;
                    cycle(job, small);
                }
                case "polls" -> polls(job, small);
                case "roots" -> job.broadcast(1 - job.rank(), small);
                case "collectives" -> collectives(job, small);
                case "flood" -> flood(job, small);
                case "relay" -> relay(job, small);
                case "fault" -> fault(job);
                case "ring" -> job.receive((job.rank() + 1) % job.size(), 7, small);
                default -> throw new IllegalArgumentException(arguments[0]);
            }
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    private static void mismatch(Job job, MemorySegment small) {
        MemorySegment large = job.allocate(1 << 20);
        if (job.rank() == 0) {
            job.send(1, 1, large);
            job.send(1, 7, small);
            job.isend(2, 9, large);
        } else if (job.rank() == 1) {
            job.receive(0, 1, large);
            job.receive(0, 8, small);
        } else {
            job.barrier();
        }
    }

    private static void cycle(Job job, MemorySegment small) {
        if (job.rank() == 0) job.receive(1, 1, small);
        if (job.rank() == 1) job.ssend(0, 2, small);
        if (job.rank() == 2) job.receive(Job.ANY_SOURCE, Job.ANY_TAG, small);
    }

    private static void polls(Job job, MemorySegment small) throws InterruptedException {
        var request = job.ireceive(1 - job.rank(), 7, small);
        while (!request.test()) Thread.sleep(5);
    }

    private static void collectives(Job job, MemorySegment small) {
        if (job.rank() == 0) job.broadcast(0, small);
        job.barrier();
    }

    private static void fault(Job job) {
        if (job.rank() == 1) throw new IllegalStateException("boom");
        job.barrier();
    }

    private static void flood(Job job, MemorySegment small) throws InterruptedException {
        new Pool("halo", 64, 64, 1, 1).acquire();
        List<MemorySegment> buffers =
                Stream.generate(() -> job.allocate(8192)).limit(8).toList();
        for (int i = 0; i < 100; i++)
            job.memory().register(buffers.get(i % buffers.size())).close();
        while (true) {
            if (job.rank() == 0) {
                job.send(1, 7, small);
            } else {
                job.receive(0, 7, small);
                Thread.sleep(20);
            }
        }
    }

    // Each rank is nearly always in a stalled wait for the one before it, and the job is never deadlocked.
    private static void relay(Job job, MemorySegment small) throws InterruptedException {
        int next = (job.rank() + 1) % job.size();
        if (job.rank() == 0) job.send(next, 7, small);
        while (true) {
            job.receive((job.rank() + job.size() - 1) % job.size(), 7, small);
            Thread.sleep(60);
            job.send(next, 7, small);
        }
    }
}
