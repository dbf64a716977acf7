package dev.floe.cli.demo;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rank 0 answers rank 1's questions, and keeps ever more objects. Once, it has the whole heap collected. */
final class GcStall {
    /** Room for all the entries, so that no other collection blurs the one. */
    static final List<String> JVM_OPTIONS = List.of("-XX:+UseSerialGC", "-Xms512m", "-Xmx512m", "-Xmn256m");

    private static final long QUESTION = 7;
    private static final long ANSWER = 8;
    private static final int QUESTIONS = 500;
    private static final int ENTRIES_PER_ANSWER = 10_000;

    private record Entry(long number, @Nullable Entry older) {}

    private GcStall() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            MemorySegment message = job.allocate(Long.BYTES);
            job.barrier();
            if (job.rank() == 0) answer(job, message);
            else ask(job, message);
        }
    }

    private static void ask(Job job, MemorySegment message) {
        for (int i = 0; i < QUESTIONS; i++) {
            job.send(0, QUESTION, message);
            job.receive(0, ANSWER, message);
        }
    }

    private static void answer(Job job, MemorySegment message) {
        Entry newest = new Entry(0, null);
        for (int i = 0; i < QUESTIONS; i++) {
            job.receive(1, QUESTION, message);
            for (int j = 0; j < ENTRIES_PER_ANSWER; j++) newest = new Entry(newest.number() + 1, newest);
            if (i == QUESTIONS * 9 / 10) System.gc(); // The mistake: rank 1 is waiting.
            message.set(JAVA_LONG, 0, newest.number());
            job.send(1, ANSWER, message);
        }
    }
}
