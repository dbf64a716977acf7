package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.foreign.MemorySegment;

/** Rank 0 asks a question and waits for the answer. Rank 1 listens for the wrong tag. */
final class TagMismatch {
    private static final long QUESTION = 7;
    private static final long ANSWER = 8;

    private TagMismatch() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            MemorySegment text = job.allocate(1024);
            if (job.rank() == 0) {
                job.send(1, QUESTION, text);
                job.receive(1, ANSWER, text);
            } else {
                job.receive(0, ANSWER, text); // The mistake: not QUESTION.
                job.send(0, ANSWER, text);
            }
        }
    }
}
