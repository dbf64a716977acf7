package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.nio.file.Files;
import java.nio.file.Path;

/** Spreads heat through a plate of which each rank holds a strip. Rank 0 pauses halfway while a given file exists. */
final class Heat {
    static final int PAUSE_STEP = 50;
    private static final int WIDTH = 256;
    private static final int STEPS = 2 * PAUSE_STEP;

    private Heat() {}

    public static void main(String[] arguments) throws InterruptedException {
        Path pause = Path.of(arguments[0]);
        try (Job job = Floe.join()) {
            Plate whole = Plate.heated(Plate.ROWS_PER_RANK * job.size(), WIDTH);
            Plate strip = new Plate(Plate.ROWS_PER_RANK, WIDTH);
            job.scatter(0, whole.inside(), strip.inside());
            for (int step = 0; step < STEPS; step++) {
                while (job.rank() == 0 && step == PAUSE_STEP && Files.exists(pause)) Thread.sleep(10);
                strip.exchangeHalos(job);
                strip.spread();
            }
            job.gather(0, strip.inside(), whole.inside());
            if (job.rank() == 0) {
                whole.check(STEPS);
                show(whole, job.size());
            }
        }
    }

    private static void show(Plate whole, int ranks) {
        for (int rank = 0; rank < ranks; rank++) {
            int top = rank * Plate.ROWS_PER_RANK;
            System.out.println("  rank " + rank + " |" + whole.draw(top + Plate.ROWS_PER_RANK / 4, 64) + "|");
            System.out.println("         |" + whole.draw(top + Plate.ROWS_PER_RANK * 3 / 4, 64) + "|");
        }
        System.out.println("\nChecked: after " + STEPS + " steps, all " + ranks * Plate.ROWS_PER_RANK * WIDTH
                + " cells equal those that one process computes alone.");
    }
}
