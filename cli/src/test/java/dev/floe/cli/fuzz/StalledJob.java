package dev.floe.cli.fuzz;

import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Holding;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Reading;
import dev.floe.probes.model.Trend;
import dev.floe.recordings.snapshot.Change;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.GZIPInputStream;

/** The stored files of a deadlocked job of two ranks, and what the tools do with such files once they are read. */
final class StalledJob {
    static final Path SNAPSHOT = Path.of("src/test/resources/formats/1/stall.snapshot");
    static final Path SECOND_RANK = SNAPSHOT.resolveSibling("rank-1.state.gz");
    static final int MAX_ROWS = 2;

    /** An edit is two bytes for its place, one for its kind and one for a value. */
    static final int EDIT_BYTES = 4;

    private static final int MAX_RANKS = 256;

    /** Numbers at the edges of their types, and of what the tools expect. */
    private static final long[] EDGES = {
        -1, -2, 1 << 16, 1 << 24, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE
    };

    private StalledJob() {}

    static byte[] unpack(Path file) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return in.readAllBytes();
        }
    }

    /** Rank 0, without the long lists that would take most of each input's time. */
    static Reading firstRank() {
        Reading whole = SnapshotFile.read(SNAPSHOT).readings().getFirst();
        List<TableImage> tables = whole.image().tables().stream()
                .map(table -> new TableImage(
                        table.name(), table.rows().stream().limit(MAX_ROWS).toList(), 0, 0))
                .toList();
        return new Reading(new StateImage(tables), whole.phase(), whole.readAt(), whole.path(), whole.via());
    }

    /** Inputs of a zero and then up to 30 edits. */
    static List<byte[]> randomEdits() {
        SplittableRandom random = new SplittableRandom(0);
        List<byte[]> inputs = new ArrayList<>();
        for (int edits = 0; edits <= 30; edits += 2) {
            byte[] input = new byte[1 + edits * EDIT_BYTES];
            random.nextBytes(input);
            input[0] = 0;
            inputs.add(input);
        }
        return inputs;
    }

    /** A byte stands for itself, or for an edge. */
    static long widen(byte code) {
        return code >= 0 ? code : EDGES[-code % EDGES.length];
    }

    static void examine(Capture capture) {
        for (JobState job : capture.jobs()) {
            // A job that claims a million ranks takes seconds, which would leave none for other inputs.
            if (job.size() <= MAX_RANKS) Diagnosis.of(job).stalls().forEach(Stall::describe);
            Change.between(
                    job.processes().subList(0, 1), job.processes().reversed().subList(0, 1));
            job.traffic();
            Trend.of(job).next(job).isService();
            job.processes().forEach(StalledJob::examine);
        }
    }

    private static void examine(ProcessState process) {
        process.identity();
        process.activity();
        process.variables();
        process.components();
        process.memory();
        process.regions();
        process.pools().forEach(pool -> Holding.of(process, pool));
        process.errorsAndFaults();
        process.queues().forEach(QueueEntry::tagLabel);
    }
}
