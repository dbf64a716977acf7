package dev.floe.probes.model;

import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.TableImage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A rank chooses a transport when it first sends. Until then only its peer's row says how the peer's frames come. */
final class InboundTransports {

    private InboundTransports() {}

    static JobState addTo(JobState job) {
        if (job.processes().stream().noneMatch(InboundTransports::lacksAny)) return job;
        Map<Integer, Map<Integer, EndpointState>> endpoints = new HashMap<>();
        for (ProcessState process : job.processes()) endpoints.put(process.rank(), process.endpointsByRank());
        List<ProcessState> processes = job.processes().stream()
                .map(process -> addTo(process, endpoints))
                .toList();
        return new JobState(job.name(), job.id(), job.size(), processes, job.gaps());
    }

    private static boolean lacksAny(ProcessState process) {
        return process.reading().image().table(EndpointSchema.TABLE).rows().stream()
                .anyMatch(InboundTransports::lacks);
    }

    private static boolean lacks(RowImage row) {
        return row.text(EndpointSchema.TRANSPORT).isEmpty() && row.number(EndpointSchema.FRAMES_RECEIVED) > 0;
    }

    private static ProcessState addTo(ProcessState process, Map<Integer, Map<Integer, EndpointState>> endpoints) {
        TableImage table = process.reading().image().table(EndpointSchema.TABLE);
        int worker = process.jobWorkerId();
        List<RowImage> rows = new ArrayList<>();
        for (RowImage row : table.rows()) {
            EndpointState back = endpoints
                    .getOrDefault(row.integer(EndpointSchema.PEER), Map.of())
                    .get(process.rank());
            if (back == null || !lacks(row) || row.integer(EndpointSchema.WORKER) != worker) {
                rows.add(row);
            } else {
                rows.add(row.with(EndpointSchema.INBOUND_TRANSPORT, back.transport()));
            }
        }
        return new ProcessState(process.reading().withTable(EndpointSchema.TABLE, rows));
    }
}
