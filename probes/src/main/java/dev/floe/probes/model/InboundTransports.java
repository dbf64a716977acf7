package dev.floe.probes.model;

import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.state.RowImage;
import java.util.HashMap;
import java.util.Map;

/** A rank chooses a transport when it first sends. Until then only its peer's row says how the peer's frames come. */
final class InboundTransports {

    private InboundTransports() {}

    static JobState addTo(JobState job) {
        if (job.isNative() || job.processes().stream().noneMatch(InboundTransports::lacksAny)) return job;
        Map<Integer, Map<Integer, EndpointState>> endpoints = new HashMap<>();
        for (ProcessState process : job.processes()) endpoints.put(process.rank(), process.endpointsByRank());
        return job.withEachProcess(process -> addTo(process, endpoints));
    }

    private static boolean lacksAny(ProcessState process) {
        return process.rows(EndpointSchema.TABLE).stream().anyMatch(InboundTransports::lacks);
    }

    private static boolean lacks(RowImage row) {
        return row.text(EndpointSchema.TRANSPORT).isEmpty() && row.number(EndpointSchema.FRAMES_RECEIVED) > 0;
    }

    private static ProcessState addTo(ProcessState process, Map<Integer, Map<Integer, EndpointState>> endpoints) {
        int worker = process.jobWorkerId();
        return process.withEachRow(EndpointSchema.TABLE, row -> {
            EndpointState back = endpoints
                    .getOrDefault(row.integer(EndpointSchema.PEER), Map.of())
                    .get(process.rank());
            if (back == null || !lacks(row) || row.integer(EndpointSchema.WORKER) != worker) return row;
            return row.with(EndpointSchema.INBOUND_TRANSPORT, back.transport());
        });
    }
}
