package dev.floe.cli.trust;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The job that strangers try their luck on. Rank 1 takes any message, and rank 0 sends one when its input ends. */
public final class Resident {
    /** It would clear a terminal, and make a file if a shell or gdb read it. */
    static final String NAME = "a\u001b[2J\u009b1m'\"$(touch hit)\nshell touch hit";

    public static void main(String[] arguments) throws IOException {
        Thread.currentThread().setName(NAME);
        try (Job job = Floe.join();
                Region _ = job.memory().register(NAME, job.allocate(64), Region.Access.READ_WRITE)) {
            job.worker().memory().adopt(NAME, Arena.global().allocate(8), _ -> {});
            job.barrier();
            MemorySegment word = job.allocate(8);
            if (job.rank() == 0) {
                System.out.println("ready");
                System.in.readAllBytes();
                job.send(1, 7, word);
            } else {
                System.out.println("got tag "
                        + job.receive(Job.ANY_SOURCE, Job.ANY_TAG, word).tag());
            }
        }
    }
}
