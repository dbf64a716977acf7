package dev.floe.cli.inspect;

import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.CacheState;
import dev.floe.probes.model.CounterState;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.ErrorState;
import dev.floe.probes.model.MemoryUse;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.PoolState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Traffic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes processes' counters, pools and queue depths in the text format of OpenMetrics 1.0. */
final class OpenMetrics {
    static final String CONTENT_TYPE = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    private record Family(String name, String type, String help) {}

    /** Each family's samples by their labels. Those with the same labels, such as two workers' pools, are added up. */
    private final Map<Family, Map<String, Long>> families = new LinkedHashMap<>();

    private String processLabels = "";

    static String of(List<ProcessState> processes) {
        OpenMetrics metrics = new OpenMetrics();
        processes.stream().filter(process -> !process.isUnwatched()).forEach(metrics::add);
        return metrics.text();
    }

    private void add(ProcessState process) {
        // Prometheus keeps the label "job" for itself.
        processLabels = label("name", process.job()) + "," + label("host", process.host()) + ","
                + label("rank", "" + process.rank()) + "," + label("pid", "" + process.pid());
        gauge(
                "running",
                "1 if the process runs; 0 if it is stopped, frozen or dead.",
                process.phase() == Phase.RUNNING ? 1 : 0);
        if (process.phase() == Phase.DEAD) return;
        Traffic traffic = process.traffic();
        counter("sent_messages", "Messages sent.", traffic.messagesSent());
        counter("sent_bytes", "Bytes sent.", traffic.bytesSent());
        counter("received_messages", "Messages received.", traffic.messagesReceived());
        counter("received_bytes", "Bytes received.", traffic.bytesReceived());
        gauge(
                "endpoints",
                "Endpoints that are open.",
                process.endpoints().stream().filter(EndpointState::isOpen).count());
        gauge(
                "stalled_waits",
                "Calls that have waited for longer than the stall time.",
                process.waits().size());
        addQueues(process);
        for (PoolState pool : process.pools()) {
            gauge("pool_in_use", "Elements of a pool that are given out.", pool.inUse(), label("pool", pool.name()));
            gauge("pool_capacity", "Elements that a pool has.", pool.capacity(), label("pool", pool.name()));
        }
        for (CacheState cache : process.caches()) {
            String name = label("cache", cache.name());
            counter("cache_hits", "Hits of a registration cache.", cache.hits(), name);
            counter("cache_misses", "Misses of a registration cache.", cache.misses(), name);
            counter("cache_evictions", "Regions that a registration cache has evicted.", cache.evictions(), name);
            gauge("cache_bytes", "Bytes that a registration cache holds.", cache.bytes(), name);
        }
        for (MemoryUse use : process.memory())
            gauge("memory_bytes", "Native memory, by its purpose.", use.bytes(), label("purpose", use.name()));
        for (ErrorState error : process.errors())
            counter("errors", "Errors that the process has lived through.", error.count(), label("kind", error.kind()));
        // Most only grow, but not all.
        for (CounterState counter : process.counters())
            add(
                    new Family("floe_counter", "unknown", "What 'floe inspect counters' lists."),
                    counter.value(),
                    label("counter", counter.name()));
    }

    private void addQueues(ProcessState process) {
        for (QueueSchema.Kind kind : QueueSchema.Kind.values()) {
            String name = ChoiceColumn.label(kind);
            long depth = process.queues().stream()
                    .filter(entry -> entry.kind().equals(name))
                    .count();
            gauge(
                    "queue_depth",
                    "Posted receives, unexpected messages and unfinished sends.",
                    depth,
                    label("queue", name));
        }
        gauge(
                "queue_left_out",
                "Further entries of the queues, for which the state file had no room.",
                process.reading().image().table(QueueSchema.TABLE).leftOut());
    }

    private void gauge(String name, String help, long value, String... labels) {
        add(new Family("floe_" + name, "gauge", help), value, labels);
    }

    private void counter(String name, String help, long value, String... labels) {
        add(new Family("floe_" + name, "counter", help), value, labels);
    }

    /** A negative value is one that is not known. */
    private void add(Family family, long value, String... labels) {
        if (value < 0) return;
        String all = labels.length == 0 ? processLabels : processLabels + "," + String.join(",", labels);
        families.computeIfAbsent(family, _ -> new LinkedHashMap<>()).merge(all, value, Long::sum);
    }

    private static String label(String name, String value) {
        return name + "=\"" + Text.printable(value).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        families.forEach((family, samples) -> {
            text.append(
                    "# TYPE " + family.name + " " + family.type + "\n# HELP " + family.name + " " + family.help + "\n");
            String sample = family.type.equals("counter") ? family.name + "_total" : family.name;
            samples.forEach((labels, value) -> text.append(sample + "{" + labels + "} " + value + "\n"));
        });
        return text.append("# EOF\n").toString();
    }
}
