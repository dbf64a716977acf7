package dev.floe.engine.tool.internal;

import dev.floe.engine.schema.CounterSchema;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.tool.PerformanceVariable.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says which performance variables there are, and which rows of the state file each one reads. */
final class EngineGauges {
    /** The counters to which a route hands its traffic when its row is freed. */
    private static final String CLOSED_ROUTES = "closed_routes_";

    private EngineGauges() {}

    static List<Gauge> present() {
        List<Gauge> gauges = new ArrayList<>(process());
        gauges.addAll(traffic());
        gauges.addAll(queues());
        for (RowImage counter : Rows.of(CounterSchema.TABLE).rows()) {
            if (!counter.text(CounterSchema.NAME).startsWith(CLOSED_ROUTES)) gauges.add(counter(counter));
        }
        gauges.addAll(ResourceGauges.present());
        return gauges;
    }

    private static List<Gauge> process() {
        List<String> stages = ProcessSchema.STAGE.labels();
        return List.of(
                new Gauge(
                        "job_stage",
                        Kind.STATE,
                        "How far this process's job has come.",
                        stages,
                        () -> (long) stages.indexOf(ProcessRow.read().text(ProcessSchema.STAGE)),
                        Optional::empty,
                        null),
                Gauge.ofLong(
                        "process_elapsed_nanos", Kind.TIMER, "Passing time, to compute rates with.", System::nanoTime),
                Gauge.ofLong(
                        "process_errors",
                        Kind.COUNTER,
                        "Errors that the process lived through.",
                        () -> counterValue(ErrorLog.DROPPED)
                                + Rows.of(ErrorSchema.TABLE).sum(ErrorSchema.COUNT)),
                Gauge.of(
                        "worker_transports",
                        Kind.GENERIC,
                        "The transports of the open workers.",
                        () -> String.join(
                                ";",
                                Rows.of(WorkerSchema.TABLE)
                                        .whereSet(WorkerSchema.OPEN)
                                        .distinct(WorkerSchema.TRANSPORTS))),
                Gauge.ofLong(
                        "worker_endpoints",
                        Kind.LEVEL,
                        "Open endpoints.",
                        () -> Rows.of(EndpointSchema.TABLE)
                                .where(EndpointSchema.STATE, "open")
                                .count()));
    }

    private static List<Gauge> traffic() {
        return List.of(
                traffic("messages_sent", RouteSchema.MESSAGES_SENT, Kind.COUNTER, "Messages sent"),
                traffic("messages_received", RouteSchema.MESSAGES_RECEIVED, Kind.COUNTER, "Messages received"),
                traffic("bytes_sent", RouteSchema.BYTES_SENT, Kind.AGGREGATE, "Payload bytes sent"),
                traffic("bytes_received", RouteSchema.BYTES_RECEIVED, Kind.AGGREGATE, "Payload bytes received"));
    }

    private static Gauge traffic(String name, NumberColumn column, Kind kind, String what) {
        // In this order, a route that closes between the two reads is missed once, but never counted twice.
        return Gauge.ofLong(
                "traffic_" + name,
                kind,
                what + ", over all peers and services; collectives are included.",
                () -> counterValue(CLOSED_ROUTES + name)
                        + Rows.of(RouteSchema.TABLE).sum(column));
    }

    private static List<Gauge> queues() {
        return List.of(
                queue("posted", "Receives that wait for their message."),
                queue("unexpected", "Messages that wait for their receive."),
                queue("sending", "Sends that are not complete."),
                Gauge.ofLong(
                        "queue_unexpected_bytes",
                        Kind.LEVEL,
                        "The length of all messages that wait for their receive.",
                        () -> Rows.of(QueueSchema.TABLE)
                                .where(QueueSchema.KIND, "unexpected")
                                .sum(QueueSchema.BYTES)));
    }

    private static Gauge queue(String kind, String help) {
        return Gauge.ofLong(
                "queue_" + kind,
                Kind.LEVEL,
                help + " No more than state_queue_rows are seen.",
                () -> Rows.of(QueueSchema.TABLE).where(QueueSchema.KIND, kind).count());
    }

    private static Gauge counter(RowImage row) {
        String name = row.text(CounterSchema.NAME);
        Kind kind = name.endsWith("_nanos") ? Kind.TIMER : name.contains("_bytes") ? Kind.AGGREGATE : Kind.COUNTER;
        return Gauge.ofLong(name, kind, row.text(CounterSchema.HELP), () -> counterValue(name));
    }

    private static long counterValue(String name) {
        return Rows.of(CounterSchema.TABLE).where(CounterSchema.NAME, name).sum(CounterSchema.VALUE);
    }
}
