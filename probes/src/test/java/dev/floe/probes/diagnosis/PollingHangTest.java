package dev.floe.probes.diagnosis;

import static dev.floe.probes.diagnosis.ModelledMpi.blank;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks in a ring poll for a message that nobody sends, and chance decides which samples find them inside MPI. */
class PollingHangTest {
    private static final int RANKS = 16;
    private static final long START = 1_000_000;
    private static final long TICK_MILLIS = 10;

    private final Random random = new Random(1);
    private final long[] inside = new long[RANKS];
    private long samples;

    /** Gives after how many seconds the job counts as hung. It runs for three times the limit and a minute. */
    private OptionalLong secondsToHang(long limit, LongToDoubleFunction shareAtSecond) {
        HangDetector detector = new HangDetector(Duration.ofSeconds(limit));
        long pause = Math.clamp(limit * 100, 200, 2000);
        for (long millis = 0; millis < (3 * limit + 60) * 1000; millis += pause) {
            double share = shareAtSecond.applyAsDouble(millis / 1000);
            for (; samples < millis / TICK_MILLIS; samples++)
                for (int rank = 0; rank < RANKS; rank++) inside[rank] += random.nextDouble() < share ? 1 : 0;
            long age = millis;
            List<Reading> readings =
                    IntStream.range(0, RANKS).mapToObj(rank -> read(rank, age)).toList();
            if (detector.next(new Capture(readings, List.of()).jobs().getFirst(), pause)
                    .isPresent()) return OptionalLong.of(millis / 1000);
        }
        return OptionalLong.empty();
    }

    private Reading read(int rank, long age) {
        RowImage process = blank(ProcessSchema.TABLE)
                .with(ProcessSchema.WRITER, Writer.MONITOR)
                .with(ProcessSchema.RANK, rank)
                .with(ProcessSchema.SIZE, RANKS)
                .with(ProcessSchema.STAGE, ProcessSchema.Stage.JOINED)
                .with(ProcessSchema.WORK_MILLIS, age)
                .with(ProcessSchema.SAMPLES, samples)
                .with(ProcessSchema.SAMPLES_INSIDE, inside[rank]);
        RowImage wait = blank(WaitSchema.TABLE)
                .with(WaitSchema.ID, 1)
                .with(WaitSchema.MODE, WaitSchema.Mode.POLLING)
                .with(WaitSchema.SINCE, START)
                .with(WaitSchema.POLLED_AT, START + age)
                .with(WaitSchema.TRIED_MILLIS, age)
                .with(WaitSchema.THREADS, 1);
        RowImage receive = blank(QueueSchema.TABLE)
                .with(QueueSchema.KIND, QueueSchema.Kind.POSTED)
                .with(QueueSchema.OPERATION, QueueSchema.Operation.RECEIVE)
                .with(QueueSchema.ID, 1)
                .with(QueueSchema.PEER, (rank + 1) % RANKS)
                .with(QueueSchema.MASK, -1)
                .with(QueueSchema.AWAITED_BY, 1);
        List<TableImage> tables = List.of(
                table(ProcessSchema.TABLE, process),
                table(WaitSchema.TABLE, wait),
                table(QueueSchema.TABLE, receive),
                table(GroupSchema.TABLE, blank(GroupSchema.TABLE).with(GroupSchema.SIZE, RANKS)));
        return new Reading(new StateImage(tables), Phase.RUNNING, START + age, "", "");
    }

    private static TableImage table(TableSchema schema, RowImage row) {
        return new TableImage(schema.name(), List.of(row), 0, 0);
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 30, 600})
    void loopsThatSpendUnderHalfTheirTimeInMpiHangSoonAfterTheLimit(long limit) {
        assertThat(secondsToHang(limit, _ -> 0.45).orElseThrow()).isBetween(limit, limit + 12);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 30})
    void ranksThatComputeBetweenTheirPollsNeverHang(long limit) {
        assertThat(secondsToHang(limit, _ -> 0.2)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {30, 600})
    void ranksThatGoBackToWorkBeforeTheLimitDoNotHang(long limit) {
        assertThat(secondsToHang(limit, second -> second < 0.8 * limit ? 0.95 : 0.05))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 30})
    void earlierWorkDoesNotHideAHang(long limit) {
        assertThat(secondsToHang(limit, second -> second < 40 ? 0 : 0.9).orElseThrow())
                .isBetween(40 + limit, 40 + limit + 12);
    }
}
