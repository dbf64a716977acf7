package dev.floe.cli.debug;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;

/** Two ranks allocate, register and exchange checked messages, and say how that ended. */
final class Injected {
    private static final int[] SIZES = {8, 3000, 70_000, 1 << 20};

    private Injected() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            for (int round = 0; round < 24; round++) exchange(job, round);
            job.barrier();
            System.out.println("intact");
        } catch (RequestException e) {
            System.out.println(e.kind());
        }
    }

    private static void exchange(Job job, int round) {
        byte[] expected = new byte[SIZES[round % SIZES.length]];
        new Random(round).nextBytes(expected);
        MemorySegment buffer = job.allocate(expected.length);
        try (Region _ = job.memory().register(buffer)) {
            int sender = round / SIZES.length % 2;
            if (job.rank() == sender) {
                job.send(1 - sender, round, buffer.copyFrom(MemorySegment.ofArray(expected)));
            } else {
                job.receive(sender, round, buffer);
                if (buffer.mismatch(MemorySegment.ofArray(expected)) >= 0) throw new AssertionError("round " + round);
            }
        } finally {
            job.free(buffer);
        }
    }
}
