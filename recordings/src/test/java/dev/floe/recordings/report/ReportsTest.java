package dev.floe.recordings.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.event.SavedEvent;
import dev.floe.recordings.trace.ChromeTrace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reports of made-up events, for what one machine cannot be made to do on demand. */
class ReportsTest {
    private static final long MILLI = 1_000_000;
    private static final long CONNECTIONS = 1 << 30;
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
            events.add(new SavedEvent(type, EPOCH + skew + start, EPOCH + skew + end, "main", 0, "", fields));
        }

        void onThread(long thread, String type, long fromMillis, long toMillis, Map<String, Object> fields) {
            events.add(new SavedEvent(
                    type,
                    EPOCH + fromMillis * MILLI,
                    EPOCH + toMillis * MILLI,
                    "handler",
                    thread,
                    "App.java:9",
                    fields));
        }

        /** Its end of a connection, over which it has received some messages. */
        void connect(long peer, long connection, boolean dialled, long received) {
            Map<String, Object> fields = new HashMap<>(Map.of(
                    "peer", peer, "connection", CONNECTIONS + connection, "service", "tag", "protocol", "eager"));
            add("dev.floe.Traffic", 0, 0, fields);
            fields.putAll(Map.of(
                    "messagesReceived",
                    received,
                    "label",
                    "endpoint " + peer + " at host:" + connection,
                    "dialled",
                    dialled ? 1L : 0L,
                    "state",
                    "open"));
            add("dev.floe.Traffic", MILLI, MILLI, fields);
            add("dev.floe.ConnectionStatistics", MILLI, MILLI, fields);
        }

        static Script process(String name, long pid) {
            Script script = new Script(0, 0, new ArrayList<>());
            script.add("dev.floe.Identity", 0, 0, Map.of("job", name, "size", 1L, "pid", pid));
            return script;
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

    private static Stream<JsonNode> trace(EventSource... ranks) throws IOException {
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        ChromeTrace.write(MergedJob.read(List.of(ranks), _ -> {}), 0, Long.MAX_VALUE, trace, _ -> {});
        return new ObjectMapper()
                .readTree(trace.toByteArray())
                .get("traceEvents")
                .valueStream();
    }

    private static List<String> findings(Report report) {
        return report.summary().findings().stream().map(Summary.Finding::text).toList();
    }

    private static Map<String, Object> receive(long peer, long connection) {
        return Map.of(
                "operation",
                "receive from endpoint " + peer,
                "peer",
                peer,
                "connection",
                CONNECTIONS + connection,
                "step",
                "unmatched");
    }

    @Test
    void manyShortWaitsOutweighTheLongest() {
        Script waiter = new Script(0, 3, "host", 0);
        waiter.add("jdk.ActiveSetting", 0, 0, Map.of("value", "5 ms"));
        waiter.onThread(
                1, "dev.floe.Wait", 900, 1000, Map.of("operation", "send to rank 1", "peer", 1L, "step", "held-back"));
        for (long i = 0; i < 40; i++)
            waiter.onThread(
                    1,
                    "dev.floe.Wait",
                    20 * i,
                    20 * i + 10,
                    Map.of("operation", "receive from rank 2 with tag " + i, "peer", 2L, "step", "unmatched"));
        Report report = report(waiter);
        assertThat(report.summary().overview())
                .isEqualTo("The ranks spent 50% of their time in waits of 5 ms or more.");
        assertThat(findings(report))
                .containsExactly(
                        "rank 0 waited 40% of the run for rank 2 in receive at App.java:9",
                        "rank 0 waited 10% of the run in send at App.java:9 because of back pressure from rank 1");
    }

    @Test
    void aHungThreadIsNotHiddenByAnotherOfItsName() throws IOException {
        Script rank = new Script(0, 2, "host", 0);
        for (long second = 1; second <= 3; second++)
            rank.onThread(
                    1,
                    "dev.floe.Stall",
                    1000 * second,
                    1000 * second,
                    Map.of("operation", "receive from rank 1", "peer", 1L, "waited", 1000 * second + 500));
        rank.onThread(2, "dev.floe.Wait", 10, 3500, Map.of("peer", 1L, "step", "unmatched"));
        rank.onThread(3, "dev.floe.Wait", 20, 3600, Map.of("peer", 1L, "step", "unmatched"));
        assertThat(findings(report(rank)).getFirst()).isEqualTo("rank 0 was still waiting for rank 1 when last seen");
        assertThat(trace(rank)
                        .filter(event -> event.get("name").asText().contains("wait: "))
                        .map(event -> event.get("ph").asText() + " " + event.get("tid") + " "
                                + event.get("ts").asLong()))
                .containsExactly("b 2 0", "e 2 3000000", "X 3 10000", "X 4 20000");
    }

    @Test
    void aCounterOfTheTraceKeepsItsZerosUnlessItHasNothingElse() throws IOException {
        Script rank = new Script(0, 1, "host", 0);
        long[][] valuesByMillis = {{3, 0}, {2, 7}, {1, 0}, {4, 0}};
        for (long[] sample : valuesByMillis) {
            rank.onThread(1, "dev.floe.Counter", sample[0], sample[0], Map.of("name", "used", "value", sample[1]));
            rank.onThread(1, "dev.floe.Counter", sample[0], sample[0], Map.of("name", "unused", "value", 0L));
        }
        assertThat(trace(rank)
                        .filter(event -> event.get("ph").asText().equals("C"))
                        .map(event -> event.get("name").asText() + " "
                                + event.get("ts").asLong() + " " + event.at("/args/value")))
                .containsExactlyInAnyOrder("used 1000 0", "used 2000 7", "used 3000 0", "used 4000 0");
    }

    @Test
    void aServicesIdleThreadIsNeitherAHangNorTheCauseOfAnotherClientsWait() {
        Script server = Script.process("rpc", 10);
        Script busy = Script.process("shop", 11);
        Script quiet = Script.process("batch", 12);
        server.connect(1, 101, false, 1);
        server.connect(2, 102, false, 9);
        quiet.connect(1, 101, true, 1);
        busy.connect(1, 102, true, 9);
        server.onThread(1, "dev.floe.Wait", 0, 1000, receive(1, 101));
        server.onThread(
                1,
                "dev.floe.Stall",
                4000,
                4000,
                Map.of("operation", "receive from endpoint 1 at host:101 with tag 1", "peer", 1L, "waited", 3000L));
        busy.onThread(1, "dev.floe.Wait", 500, 1000, receive(1, 102));
        Report report = report(server, busy, quiet);
        assertThat(report.summary().overview())
                .startsWith("rpc (pid 10) received 10 messages from 2 clients, 90% of them from shop (pid 11).");
        assertThat(report.summary().findings())
                .extracting(Summary.Finding::kind)
                .containsExactly("waiting", "idle");
        assertThat(report.slowest())
                .extracting(Report.SlowOperation::explanation)
                .containsExactly(
                        "shop (pid 11) waited 500 ms for rpc (pid 10), which sent late",
                        "rpc (pid 10) waited 3 s for batch (pid 12) to send",
                        "rpc (pid 10) waited 1 s for batch (pid 12) to send");
        assertThat(report(server).connections())
                .extracting(
                        Report.Connection::endpoint,
                        Report.Connection::role,
                        Report.Connection::messagesReceived,
                        Report.Connection::waits)
                .containsExactly(
                        tuple("endpoint 2 at host:102", "client", 9L, 0L),
                        tuple("endpoint 1 at host:101", "client", 1L, 2L));
    }

    @Test
    void aPoolIsAFindingOnlyIfItRanOutOrNeverFalls() {
        Script rank = new Script(0, 1, "host", 0);
        for (long i = 0; i < 8; i++) {
            rank.onThread(
                    1, "dev.floe.PoolStatistics", i, i, Map.of("name", "growing", "inUse", 100 * i, "peak", 700L));
            rank.onThread(
                    1, "dev.floe.PoolStatistics", i, i, Map.of("name", "in use", "inUse", 100 * (i % 6), "peak", 500L));
            rank.onThread(1, "dev.floe.PoolStatistics", i, i, Map.of("name", "small", "exhausted", i));
        }
        assertThat(findings(report(rank)))
                .containsExactly(
                        "the pool growing of rank 0 grew from 0 to 700 in use, and no sample shows it fall",
                        "the pool small of rank 0 ran out 7 times");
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
        assertThat(trace(sender, receiver)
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
