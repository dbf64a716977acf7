package dev.floe.recordings.report;

import dev.floe.engine.api.FloeException;
import dev.floe.recordings.event.Event;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.event.SavedEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one pass over a process's events keeps. Its size is bounded, however many they are. */
public final class RankLog {
    // Shared out among all the processes.
    private static final int MAX_MESSAGE_TIMES = 4_000_000;
    private static final int MAX_PROBLEMS = 256;

    final Messages messages;
    final Waits waits;
    final Pauses pauses = new Pauses();
    final Connections connections = new Connections();
    final Map<String, Series> pools = new TreeMap<>();
    final Map<String, Series> caches = new TreeMap<>();
    /** Their ranks are not set, and their times are the process's own. */
    final Map<String, Report.Problem> problems = new HashMap<>();
    /** When each peer was found to have failed. */
    final Map<Integer, Long> failedPeers = new HashMap<>();

    long events;
    long first = Long.MAX_VALUE;
    long last;
    long lostBytes;
    long backPressure;
    long recordingStart;
    /** The highest, if several recordings ran; -1 if it is not known. */
    long waitThreshold = -1;

    private final EventSource source;
    private @Nullable Event identity;

    private RankLog(EventSource source, int processes) {
        this.source = source;
        messages = new Messages(MAX_MESSAGE_TIMES / processes);
        waits = new Waits(Math.max(1, Reports.MAX_WAITS / processes));
    }

    static RankLog read(EventSource source, int processes, DoubleConsumer progress) {
        RankLog log = new RankLog(source, processes);
        source.read(log::add, progress);
        if (log.identity == null) {
            throw new FloeException(source.name()
                    + " holds no events of Floe. Record a process that has joined a job or opened a worker.");
        }
        log.messages.finish();
        log.waits.finish();
        log.connections.finish(log.identity.integer("size"), log.messages.carried(), log.waits.all());
        log.pauses.finish(log.last);
        return log;
    }

    private void add(Event event) {
        events++;
        first = Math.min(first, event.start());
        last = Math.max(last, event.end());
        switch (event.type()) {
            case "dev.floe.Send" -> messages.addSend(event, false);
            case "dev.floe.SendSample" -> messages.addSend(event, true);
            case "dev.floe.Receive", "dev.floe.ReceiveSample" -> messages.addArrival(event);
            case "dev.floe.RemoteAccess" -> messages.addAccess(event);
            case "dev.floe.Rendezvous" -> messages.addTransfer(event);
            case "dev.floe.Traffic" -> {
                messages.addTotals(event);
                connections.notice(event);
            }
            case "dev.floe.ConnectionStatistics" -> connections.addStatistics(event);
            case "jdk.ActiveSetting" -> waitThreshold = Math.max(waitThreshold, nanosOf(event.text("value")));
            case "dev.floe.Wait" -> waits.addWait(event);
            case "dev.floe.Stall" -> waits.addStall(event);
            case "dev.floe.BackPressure" -> backPressure++;
            case "dev.floe.PoolStatistics" -> addSample(pools, event);
            case "dev.floe.CacheStatistics" -> addSample(caches, event);
            case "dev.floe.Failure" ->
                addProblem(event, event.text("kind"), event.integer("peer"), event.text("message"));
            case "dev.floe.Fault" -> addProblem(event, "fault (" + event.text("kind") + ")", -1, event.text("cause"));
            case "dev.floe.Identity" -> {
                if (identity == null || event.start() >= identity.start()) identity = SavedEvent.copyOf(event);
            }
            case "dev.floe.Freeze", "jdk.GCPhasePause", "jdk.SafepointBegin", "jdk.ExecuteVMOperation" ->
                pauses.add(event);
            case "jdk.DataLoss" -> lostBytes += event.number("amount");
            case "jdk.ActiveRecording" ->
                recordingStart =
                        Math.max(recordingStart, TimeUnit.MILLISECONDS.toNanos(event.number("recordingStart")));
            default -> {}
        }
    }

    /** Reads a time as JFR's settings give it, such as {@code 10 ms}; -1 if it is something else. */
    private static long nanosOf(String setting) {
        Matcher time = Pattern.compile("(\\d{1,18}) ?(ns|us|ms|s)").matcher(setting.strip());
        if (!time.matches()) return -1;
        TimeUnit unit = switch (time.group(2)) {
            case "ns" -> TimeUnit.NANOSECONDS;
            case "us" -> TimeUnit.MICROSECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            default -> TimeUnit.SECONDS;
        };
        return unit.toNanos(Long.parseLong(time.group(1)));
    }

    private static void addSample(Map<String, Series> all, Event event) {
        all.computeIfAbsent(event.text("name") + "\n" + event.text("owner"), _ -> new Series(event))
                .add(event);
    }

    private void addProblem(Event event, String kind, int peer, String message) {
        if (kind.equals("peer-lost")) failedPeers.putIfAbsent(peer, event.start());
        String key =
                problems.size() < MAX_PROBLEMS ? kind + peer + message.replaceAll("0x\\p{XDigit}+|\\d+", "#") : kind;
        Report.Problem problem =
                new Report.Problem(0, event.start(), kind, peer, Math.max(1, event.number("count")), message);
        problems.merge(key, problem, (one, other) -> {
            Report.Problem earlier = one.atNanos() <= other.atNanos() ? one : other;
            return new Report.Problem(
                    0, earlier.atNanos(), kind, earlier.peer(), one.count() + other.count(), earlier.message());
        });
    }

    /** Whether a {@code dev.floe.Stall} is the last that is known of its wait. */
    public boolean isUnfinished(Event stall) {
        return waits.endsWith(stall);
    }

    public EventSource source() {
        return source;
    }

    /** The process's last {@code dev.floe.Identity}. */
    public Event identity() {
        return Objects.requireNonNull(identity);
    }
}
