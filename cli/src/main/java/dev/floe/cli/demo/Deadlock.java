package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;

/** Passes a block round a ring. It would work with a small one, since only a large send waits for its receive. */
final class Deadlock {
    private static final long BYTES = 1 << 20;

    private Deadlock() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            int next = (job.rank() + 1) % job.size();
            int previous = (job.rank() + job.size() - 1) % job.size();
            job.send(next, 7, job.allocate(BYTES)); // The mistake: every rank sends first.
            job.receive(previous, 7, job.allocate(BYTES));
        }
    }
}
