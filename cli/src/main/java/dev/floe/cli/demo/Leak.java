package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Posts more receives than messages come, and registers rows that it never closes. */
final class Leak {
    private static final int SLOTS = 8;
    private static final int MESSAGES = 5;

    private Leak() {}

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            List<Request> receives = new ArrayList<>();
            for (int i = 0; i < SLOTS; i++) receives.add(job.ireceive(0, 7, job.allocate(256)));
            for (int i = 0; i < MESSAGES; i++) {
                MemorySegment row = job.allocate(256);
                job.memory().register("row", row, Region.Access.READ_ONLY); // A mistake: never closed.
                job.send(0, 7, row);
                receives.get(i).await(); // Another: the spare receives are neither cancelled nor awaited.
            }
        }
    }
}
