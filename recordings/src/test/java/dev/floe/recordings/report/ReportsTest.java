package dev.floe.recordings.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.event.SavedEvent;
import dev.floe.recordings.trace.ChromeTrace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Reports of made-up events, for what one machine cannot be made to do on demand. */
class ReportsTest {
    private static final long MILLI = 1_000_000;
    private static final long EPOCH = 1_700_000_000_000L * MILLI;

    /** One rank's events, by a clock that is {@code skew} ahead. */
    private record Script(int rank, long skew, List<Event> events) implements EventSource {
        Script(int rank, int size, String host, long skew) {
            this(rank, skew, new ArrayList<>());
            add(
                    "dev.floe.Identity",
                    0,
                    0,
                    Map.of("jobId", "j", "rank", (long) rank, "size", (long) size, "host", host));
        }

        void add(String type, long start, long end, Map<String, Object> fields) {
            events.add(SavedEvent.of(type, EPOCH + skew + start, EPOCH + skew + end, "main", "", fields));
        }

        void waitFor(long peer, long fromMillis, long toMillis, long context) {
            add(
                    "dev.floe.Wait",
                    fromMillis * MILLI,
                    toMillis * MILLI,
                    Map.of("peer", peer, "step", "unmatched", "context", context));
        }

        void sendTo(Script receiver, long sequence, long time, long latency) {
            add("dev.floe.Send", time, time, Map.of("peer", (long) receiver.rank, "sequence", sequence));
            receiver.add(
                    "dev.floe.Receive",
                    time + latency,
                    time + latency,
                    Map.of("peer", (long) rank, "sequence", sequence));
        }

        @Override
        public String name() {
            return "rank " + rank;
        }

        @Override
        public Origin origin() {
            return Origin.RECORDING;
        }

        @Override
        public void read(Consumer<Event> action, DoubleConsumer progress) {
            events.forEach(action);
        }
    }

    private static Report report(EventSource... ranks) {
        return Reports.of(MergedJob.read(List.of(ranks), _ -> {}), 10);
    }

    @Test
    void aPauseOnAHostWhoseClockIsWrongIsStillFound() {
        Script near = new Script(0, 2, "near", 0);
        Script far = new Script(1, 2, "far", -7000 * MILLI);
        for (long i = 1; i <= 20; i++) {
            // The fifth sender lost the CPU before it timed its send.
            near.sendTo(far, i, i * MILLI, i == 5 ? -3 * MILLI : 10_000);
            far.sendTo(near, i, i * MILLI + 20_000, 10_000);
        }
        near.waitFor(1, 100, 148, 0);
        far.add("jdk.GCPhasePause", 101 * MILLI, 147 * MILLI, Map.of());
        Report report = report(near, far);
        assertThat(report.ranks().getLast().clockOffsetNanos()).isEqualTo(-7000 * MILLI);
        assertThat(report.slowest().getFirst().explanation())
                .isEqualTo("rank 0 waited 48 ms for rank 1, which was in a GC pause for 46 ms of it");
        assertThat(report.notes()).anyMatch(note -> note.contains("on far") && note.contains("shifted by 7 s"));
    }

    @Test
    void anArrowOfTheTraceNeverEndsBeforeItBegins() throws IOException {
        Script sender = new Script(0, 2, "host", 0);
        Script receiver = new Script(1, 2, "host", 0);
        sender.sendTo(receiver, 1, MILLI, 10_000);
        sender.sendTo(receiver, 2, 5 * MILLI, -3 * MILLI);
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        ChromeTrace.write(MergedJob.read(List.of(sender, receiver), _ -> {}), 0, Long.MAX_VALUE, trace, _ -> {});
        assertThat(new ObjectMapper()
                        .readTree(trace.toByteArray())
                        .get("traceEvents")
                        .valueStream()
                        .filter(event -> event.has("id"))
                        .map(event -> event.get("ph").asText() + " " + event.get("ts")))
                .containsExactly("s 1000.0", "s 1999.999", "f 1010.0", "f 2000.0");
    }

    @Test
    void saysWhatIsLostAndWhatCannotBeAligned() {
        Script far = new Script(1, 3, "far", 0);
        far.add("jdk.DataLoss", 0, 0, Map.of("amount", 2048L));
        assertThat(String.join("\n", report(new Script(0, 3, "near", 0), far).notes()))
                .contains("no events of rank 2", "lost 2 KiB of rank 1", "cannot be aligned");
    }

    @Test
    void aWaitIsFollowedToTheRankThatCausedIt() {
        Script first = new Script(0, 3, "host", 0);
        Script second = new Script(1, 3, "host", 0);
        Script last = new Script(2, 3, "host", 0);
        first.waitFor(1, 10, 111, 1);
        second.waitFor(2, 20, 110, 1);
        last.add("jdk.ExecuteVMOperation", 25 * MILLI, 105 * MILLI, Map.of("safepoint", 1L));
        Report report = report(first, second, last);
        assertThat(report.slowest().getFirst().explanation())
                .endsWith("for rank 1, which was waiting for rank 2, which was at a safepoint for 80 ms of it");
        assertThat(report.stragglers())
                .extracting(Report.Straggler::rank, Report.Straggler::collectives)
                .containsExactly(tuple(2, 1L));
    }

    @Test
    void aRanksOwnPauseIsNotBlamedOnItsPeer() {
        Script waiter = new Script(0, 2, "host", 0);
        waiter.waitFor(1, 0, 50, 0);
        waiter.add("jdk.GCPhasePause", MILLI, 49 * MILLI, Map.of());
        assertThat(report(waiter, new Script(1, 2, "host", 0)).slowest().getFirst())
                .extracting(Report.SlowOperation::cause, Report.SlowOperation::blamedRank)
                .containsExactly("gc-pause", 0);
    }

    @Test
    void percentilesAreWithinThreePercent() {
        Histogram histogram = new Histogram();
        LongStream.rangeClosed(1, 1_000_000).forEach(histogram::add);
        assertThat(histogram.summary().median()).isBetween(485_000L, 500_000L);
        assertThat(histogram.summary().p99()).isBetween(960_000L, 990_000L);
    }
}
