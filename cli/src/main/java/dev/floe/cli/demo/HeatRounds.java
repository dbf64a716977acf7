package dev.floe.cli.demo;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Solves one plate after another while a given file exists, at a pace that can be watched. In each round another rank
 * is the judge: it hands out the strips, collects readings, fetches the results from remote memory and checks them.
 */
final class HeatRounds {
    private static final List<Integer> WIDTHS = List.of(512, 32, 2048, 128, 1024);
    private static final int STEPS = 120;
    private static final long READING = 2;

    private final Job job;
    private final Group readings;
    private final Map<Integer, MemorySegment> resultsByWidth = new HashMap<>();

    private HeatRounds(Job job, Group readings) {
        this.job = job;
        this.readings = readings;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Path wanted = Path.of(arguments[0]);
        try (Job job = Floe.join();
                Group readings = job.split(0, job.rank())) {
            HeatRounds rounds = new HeatRounds(job, readings);
            int done = 0;

            do {
                rounds.solve(done++, wanted);
            } while (rounds.allAgree(Files.exists(wanted)));
            if (job.rank() == 0) {
                System.out.println("Checked: in " + done + (done == 1 ? " round" : " rounds") + " of " + STEPS
                        + " steps, every cell equalled the one that one process computes alone.");
            }
        }
    }

    private boolean allAgree(boolean mine) {
        int[] vote = {mine ? 1 : 0};
        job.allreduce(MemorySegment.ofArray(vote), Reduction.min(JAVA_INT));
        return vote[0] == 1;
    }

    private void solve(int round, Path wanted) throws InterruptedException {
        int width = WIDTHS.get(round % WIDTHS.size());
        int judge = round % job.size();
        boolean slow = job.rank() == (judge + job.size() / 2) % job.size();
        Plate whole = Plate.heated(Plate.ROWS_PER_RANK * job.size(), width);
        Plate strip = new Plate(Plate.ROWS_PER_RANK, width);
        job.scatter(judge, whole.inside(), strip.inside());
        for (int step = 0; step < STEPS; step++) {
            if (slow && Files.exists(wanted)) Thread.sleep(5 + 10 * (round % 3));
            strip.exchangeHalos(job);
            strip.spread();
            readings.send(judge, READING, MemorySegment.ofArray(new double[] {strip.hottest()}));
        }
        collect(judge, strip, whole, width);
        if (job.rank() == judge) {
            checkReadings();
            whole.check(STEPS);
        }
    }

    // A buffer comes round again with its width, and then its registration is a hit in the cache.
    private void collect(int judge, Plate strip, Plate whole, int width) {
        long bytes = strip.inside().byteSize();
        MemorySegment result = resultsByWidth.computeIfAbsent(width, _ -> job.allocate(bytes));
        result.copyFrom(strip.inside());
        try (Region region = job.memory().register("strip-" + width, result, Region.Access.READ_ONLY)) {
            MemorySegment keys = MemorySegment.ofArray(new byte[Region.MAX_KEY_BYTES * job.size()]);
            job.gather(judge, MemorySegment.ofArray(Arrays.copyOf(region.key(), Region.MAX_KEY_BYTES)), keys);
            for (long rank = 0; job.rank() == judge && rank < job.size(); rank++) {
                byte[] key = keys.asSlice(rank * Region.MAX_KEY_BYTES, Region.MAX_KEY_BYTES)
                        .toArray(JAVA_BYTE);
                try (RemoteRegion remote = job.endpoint((int) rank).unpack(key)) {
                    remote.get(0, whole.inside().asSlice(rank * bytes, bytes));
                }
            }
            job.barrier();
        }
    }

    // Until now the readings have waited in a pool, as unexpected messages.
    private void checkReadings() {
        double[] reading = new double[1];
        for (int i = 0; i < STEPS * job.size(); i++) {
            int source = readings.receive(Job.ANY_SOURCE, READING, MemorySegment.ofArray(reading))
                    .source();
            if (reading[0] > Plate.HOTTEST) throw new IllegalStateException("rank " + source + " read " + reading[0]);
        }
    }
}
