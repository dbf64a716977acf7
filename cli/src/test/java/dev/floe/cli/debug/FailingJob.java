package dev.floe.cli.debug;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.RequestException;
import java.lang.foreign.MemorySegment;

/** A job in which rank 1 fails in the way that the first argument names. */
final class FailingJob {
    private FailingJob() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Floe.join()) {
            MemorySegment data = MemorySegment.ofArray(new byte[16]);
            if (job.rank() == 0) job.send(1, 7, data);
            if (job.rank() == 1) fail(job, arguments[0], data);
            job.barrier();
            System.out.println("rank " + job.rank() + " is done");
        }
    }

    private static void fail(Job job, String how, MemorySegment data) throws InterruptedException {
        switch (how) {
            case "truncated" -> receiveInto(job, 4);
            case "wait" -> job.receive(0, 8, data);
            case "thread" -> {
                Thread.ofPlatform().name("helper").start(() -> Integer.parseInt("x"));
                Thread.currentThread().join();
            }
            default -> {
                job.receive(0, 7, data);
                throw new IllegalStateException("bad data");
            }
        }
    }

    private static void receiveInto(Job job, int room) {
        try {
            job.receive(0, 7, MemorySegment.ofArray(new byte[room]));
        } catch (RequestException e) {
            System.out.println("caught " + e.kind());
        }
    }
}
