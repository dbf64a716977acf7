package dev.floe.probes.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrendTest {
    private static final long START = 1_000_000;

    private final Map<String, List<Map<String, Object>>> tables = new HashMap<>();
    private final Map<String, Integer> tornRows = new HashMap<>();
    private long now = START;
    private Trend trend;

    TrendTest() {
        row("process", "jobId", "1", "size", 2, "stage", "joined");
        row("workers", "id", 0, "job", 1, "open", 1, "drivenAt", START);
        row("resources", "cpuMillis", 0, "residentBytes", 4096);
        row("routes", "messagesSent", 0);
    }

    private void row(String table, Object... cells) {
        tables.computeIfAbsent(table, _ -> new ArrayList<>()).add(new HashMap<>());
        set(table, cells);
    }

    private void set(String table, Object... cells) {
        for (int i = 0; i < cells.length; i += 2) tables.get(table).getLast().put((String) cells[i], cells[i + 1]);
    }

    /** Each reading comes a second after the one before. */
    private RankHistory read() {
        set("resources", "at", now);
        List<TableImage> images = new ArrayList<>();
        tables.forEach((name, rows) -> images.add(new TableImage(
                name,
                rows.stream().map(row -> new RowImage(Map.copyOf(row))).toList(),
                0,
                tornRows.getOrDefault(name, 0))));
        ProcessState process = new ProcessState(new Reading(new StateImage(images), Phase.RUNNING, now, "", ""));
        JobState job = new JobState("app", "1", 2, List.of(process), List.of());
        trend = trend == null ? Trend.of(job) : trend.next(job);
        now += 1000;
        return trend.history(process);
    }

    private String doing() {
        Doing doing = read().doing();
        return doing.text() + (doing.longer() ? " >" : " ") + doing.millis();
    }

    @Test
    void saysWhatARankDoesAndSinceWhen() {
        assertThat(doing()).isEqualTo("communicating -1");
        for (int second = 1; second <= 2; second++) {
            set("routes", "messagesSent", second);
            set("workers", "drivenAt", now);
            assertThat(doing()).isEqualTo("exchanging messages >" + second * 1000);
        }
        set("workers", "drivenAt", now - 400);
        set("resources", "cpuMillis", 900);
        // The load is that of the whole second, most of which it spent inside Floe.
        assertThat(doing()).isEqualTo("outside Floe 400");
        set("resources", "cpuMillis", 1800);
        assertThat(doing()).isEqualTo("computing, outside Floe 1400");
        assertThat(trend.latestLoad()).isEqualTo(0.9);
        assertThat(doing()).isEqualTo("sleeping, outside Floe 2400");
        set("workers", "running", "handler", "handlerId", 3);
        assertThat(doing()).isEqualTo("in the handler of active message 3 3400");
        set("workers", "running", "none", "drivenAt", now);
        assertThat(doing()).isEqualTo("polling, with no messages 1000");
        row("waits", "request", 1, "since", now - 300, "call", "receive", "site", "App.java:9");
        assertThat(doing()).isEqualTo("in receive at App.java:9 300");
    }

    private ProcessState sampled(int all, int inside) {
        set("process", "writer", "monitor", "samples", all, "samplesInside", inside);
        return read().process();
    }

    private double shareAfter(int all, int inside) {
        ProcessState process = sampled(all, inside);
        return trend.shareInMpi(process).orElseThrow();
    }

    @Test
    void theShareInMpiIsThatOfAllSamplesAtFirstAndThenOfTheLastHundred() {
        assertThat(shareAfter(990, 100)).isEqualTo(100 / 990.0);
        assertThat(shareAfter(1000, 110)).isEqualTo(1);
        assertThat(shareAfter(1040, 150)).isEqualTo(1);
        assertThat(shareAfter(1090, 150)).isEqualTo(0.5);
        assertThat(shareAfter(1140, 160)).isEqualTo(0.1);
    }

    @Test
    void aFewSamplesDoNotMakeARankAStraggler() {
        ProcessState early = sampled(10, 3);
        assertThat(trend.isStraggler(early, 0.7)).isFalse();
        ProcessState later = sampled(40, 12);
        assertThat(trend.isStraggler(later, 0.7)).isFalse();
        assertThat(trend.isStraggler(later, 1)).isTrue();
        ProcessState last = sampled(410, 123);
        assertThat(trend.isStraggler(last, 0.7)).isTrue();
        assertThat(trend.isStraggler(last, 0.55)).isFalse();
    }

    @Test
    void aWatchedRankWhoseCallCouldNotBeReadIsNotSaidToBeOutsideMpi() {
        set("process", "writer", "monitor");
        tables.put("waits", List.of());
        assertThat(read().doing().text()).isEqualTo("outside MPI");
        tornRows.put("waits", 1);
        assertThat(read().doing().text()).isEqualTo("starting a call to MPI");
    }

    @Test
    void aServerThatOnlyReceivesIsBusyWhileAThreadOfItsWaits() {
        set("workers", "job", 0, "running", "none", "listeners", 1, "threadSafe", 1);
        row("waits", "request", 1, "since", START, "call", "receive");
        row("endpoints", "worker", 0, "peer", 1, "connection", 5, "state", "open");
        set("routes", "worker", 0, "peer", 1, "messagesReceived", 100);
        read();
        set("routes", "messagesReceived", 130);

        RankHistory history = read();

        assertThat(history.doing().text()).isEqualTo("serving clients");
        assertThat(trend.isService()).isTrue();
        assertThat(trend.rates().messages()).isEqualTo(30);
        assertThat(history.peers().getFirst().received().values()).containsExactly(0, 30);
    }

    @Test
    void onlyAPoolThatGrowsSteadilyIsSaidToFill() {
        row("pools", "name", "p", "limit", 1000);
        for (int inUse = 0; inUse < 100; inUse += 20) {
            set("pools", "inUse", inUse);
            read();
        }
        set("pools", "inUse", 100);
        PoolHistory pool = read().pools().getFirst();
        assertThat(pool.growth().perSecond()).isEqualTo(20);
        assertThat(pool.millisToLimit()).hasValue(45_000);

        set("pools", "inUse", 99);
        assertThat(read().pools().getFirst().millisToLimit()).isEmpty();
    }

    @Test
    void poolsOfOneNameKeepTheirOwnBoundedPasts() {
        row("pools", "name", "p", "inUse", 7);
        row("pools", "name", "p");
        for (int i = 0; i < 1000; i++) {
            set("pools", "inUse", i);
            read();
        }

        List<PoolHistory> pools = read().pools();

        assertThat(pools.get(0).inUse().values()).hasSize(Series.KEPT).containsOnly(7);
        assertThat(pools.get(1).inUse().values())
                .hasSize(Series.KEPT)
                .startsWith(745, 746)
                .endsWith(998, 999, 999);
        assertThat(trend.total()).hasSize(Series.KEPT);
    }

    @Test
    void aCacheIsFullAtTheFirstOfItsLimitsAndKeepsItsPeak() {
        row("caches", "name", "c", "maxRegions", 14, "maxBytes", 1 << 30);
        for (int regions = 0; regions < 4; regions++) {
            set("caches", "regions", regions, "bytes", 100 * regions);
            read();
        }
        set("caches", "regions", 4, "bytes", 400);
        assertThat(read().caches().getFirst().millisToLimit()).hasValue(10_000);

        set("caches", "regions", 0, "bytes", 0);
        assertThat(read().caches().getFirst().peakBytes()).isEqualTo(400);
    }

    @Test
    void eachUnexpectedMessageHoldsThePoolOfItsWorkerAndSize() {
        row("pools", "name", "unexpected-64", "owner", "worker 0", "elementBytes", 64, "inUse", 2);
        row("pools", "name", "unexpected-256", "owner", "worker 0", "elementBytes", 256, "inUse", 2);
        for (int bytes : List.of(0, 64, 65, 256, 257, 70, 71)) {
            row("queues", "worker", 0, "kind", "unexpected", "service", "tag", "step", "unmatched", "peer", 1);
            set("queues", "tag", 7, "bytes", bytes, "since", START - bytes);
            if (bytes == 70) set("queues", "step", "offered");
            if (bytes == 71) set("queues", "worker", 1);
        }

        ProcessState process = read().process();

        assertThat(process.pools().stream().flatMap(pool -> Holding.of(process, pool).stream()))
                .containsExactly(
                        new Holding("unreceived tag 7 from rank 1", "", 2, 64, 64),
                        new Holding("unreceived tag 7 from rank 1", "", 2, 321, 256));
    }
}
