package dev.floe.recordings.trace;

import dev.floe.recordings.event.Event;
import dev.floe.recordings.report.FlowKey;
import dev.floe.recordings.report.MergedJob;
import dev.floe.recordings.report.RankLog;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;

/** Writes a job's events in Chrome's trace format, as they are read. Each rank is a process in it. */
public final class ChromeTrace {
    private static final String PAUSES = "JVM pauses";
    // An arrow needs a slice at each end, and a slice needs a length.
    private static final long MARK_NANOS = 1;
    private static final int SEQUENCE_BITS = 32;

    private final MergedJob job;
    private final TraceWriter writer;
    private final long from;
    private final long to;
    private final Map<List<Object>, Long> flows = new HashMap<>();
    private int rank;

    private ChromeTrace(MergedJob job, TraceWriter writer, long from, long to) {
        this.job = job;
        this.writer = writer;
        this.from = from;
        this.to = to;
    }

    /** Writes the events that touch the time from {@code from} to {@code to}, in nanoseconds since the first. */
    public static void write(MergedJob job, long from, long to, OutputStream out, DoubleConsumer progress)
            throws IOException {
        try (TraceWriter writer = new TraceWriter(out, job.ranks().lastKey())) {
            ChromeTrace trace = new ChromeTrace(job, writer, from, to);
            int done = 0;
            for (Map.Entry<Integer, RankLog> each : job.ranks().entrySet()) {
                int before = done++;
                trace.writeRank(
                        each.getKey(),
                        each.getValue(),
                        part -> progress.accept((before + part) / job.ranks().size()));
            }
        }
    }

    private void writeRank(int number, RankLog log, DoubleConsumer progress) {
        rank = number;
        String host = "on " + log.identity().text("host");
        writer.process(
                rank,
                job.nameOf(rank)
                        + (job.isJob() ? " (pid " + log.identity().number("pid") + " " + host + ")" : " " + host));
        log.source().read(this::write, progress);
    }

    private void write(Event event) {
        // A stall's event lies at the end of what it tells of.
        long waited = event.name().equals("Stall") ? TimeUnit.MILLISECONDS.toNanos(event.number("waited")) : 0;
        if (job.time(rank, event.end()) < from || job.time(rank, event.start() - waited) > to) return;
        switch (event.name()) {
            case "Send", "SendSample" -> message(event, true);
            case "Receive", "ReceiveSample" -> message(event, false);
            case "Wait" -> slice(event, "wait: " + event.text("operation"), track(event));
            case "Collective" -> slice(event, event.text("kind") + " " + event.number("sequence"), track(event));
            case "Stall" -> stall(event, waited);
            case "Rendezvous" -> transfer(event);
            case "GCPhasePause" -> slice(event, "GC pause", pauses());
            case "SafepointBegin" -> slice(event, "reaching a safepoint", pauses());
            case "ExecuteVMOperation" -> {
                if (event.number("safepoint") != 0) slice(event, "safepoint: " + event.text("operation"), pauses());
            }
            case "Compilation" -> slice(event, "compile " + event.text("method"), track(event));
            case "Traffic" ->
                counter(
                        event,
                        event.text("service") + " " + event.text("protocol") + " with peer " + event.number("peer")
                                + worker(event),
                        "bytesSent",
                        "bytesReceived");
            case "PoolStatistics" ->
                counter(event, "pool " + event.text("name") + " of " + event.text("owner"), "inUse", "capacity");
            case "CacheStatistics" -> counter(event, "cache " + event.text("name"), "hits", "misses", "bytes");
            case "Counter" -> counter(event, event.text("name"), "value");
            case "Identity", "ConnectionStatistics", "ActiveRecording", "ActiveSetting" -> {}
            default ->
                writer.event("i", event.name(), rank, track(event), job.time(rank, event.start()), event.fields());
        }
    }

    private static String worker(Event event) {
        return event.number("worker") == 0 ? "" : " of worker " + event.number("worker");
    }

    private void message(Event event, boolean sent) {
        FlowKey flow = FlowKey.of(event);
        int track = track(event);
        int peer = job.rankOf(rank, flow.peer(), flow.connection());
        long time = sent ? departure(event, flow, peer) : job.time(rank, event.start());
        writer.slice(
                (sent ? "send to " : "arrival from ") + flow.peer(),
                rank,
                track,
                time,
                MARK_NANOS,
                Map.of(
                        "protocol",
                        flow.service() + " " + flow.protocol(),
                        "tag",
                        event.number("tag"),
                        "bytes",
                        event.number("bytes")));

        if (!job.ranks().containsKey(peer)) return;
        List<Object> key = List.of(
                sent ? rank : peer,
                sent ? peer : rank,
                flow.connection(),
                flow.service(),
                flow.protocol(),
                event.name().endsWith("Sample"));
        long id = flows.computeIfAbsent(key, _ -> flows.size() + 1L) << SEQUENCE_BITS
                | (event.number("sequence") & 0xffff_ffffL);
        writer.arrowEnd(sent, id, rank, track, time);
    }

    // A send is timed just after it has left, which may be after it has arrived. Perfetto drops such an arrow.
    private long departure(Event send, FlowKey flow, int peer) {
        long arrival = job.arrival(rank, peer, flow, send.number("sequence")).orElse(Long.MAX_VALUE);
        return Math.clamp(arrival - MARK_NANOS, 0, Math.max(0, job.time(rank, send.start())));
    }

    private void slice(Event event, String name, int track) {
        Map<String, Object> details = new LinkedHashMap<>(event.fields());
        if (!event.site().isEmpty()) details.put("site", event.site());
        writer.slice(name, rank, track, job.time(rank, event.start()), event.end() - event.start(), details);
    }

    // A wait that ended has an event of its own. This start is only as exact as the coarse clock, so it may not nest.
    private void stall(Event event, long waited) {
        if (!Objects.requireNonNull(job.ranks().get(rank)).isUnfinished(event)) return;
        long end = job.time(rank, event.start());
        writer.overlapping(
                "unfinished wait: " + event.text("operation"),
                rank,
                track(event),
                end - waited,
                end,
                Map.of("thread", event.thread(), "site", event.site()));
    }

    private void transfer(Event event) {
        writer.overlapping(
                "rendezvous from " + event.number("peer"),
                rank,
                track(event),
                job.time(rank, event.start()),
                job.time(rank, event.end()),
                event.fields());
    }

    private void counter(Event event, String name, String... fields) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String field : fields) values.put(field, event.number(field));
        writer.counter(name, rank, job.time(rank, event.start()), values);
    }

    private int pauses() {
        return writer.track(rank, PAUSES, PAUSES);
    }

    private int track(Event event) {
        return writer.track(rank, event.threadKey(), event.thread().isEmpty() ? "process" : event.thread());
    }
}
