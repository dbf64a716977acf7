package dev.floe.probes.model;

import dev.floe.engine.schema.EndpointSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * An endpoint that leads to no rank of the job, such as a service's to one of its clients, over the last readings.
 *
 * @param received messages in each second, as are those sent
 */
public record PeerHistory(EndpointState endpoint, Rates rates, Series received, Series sent) {
    /** With no earlier reading, the process stands for it. */
    static List<PeerHistory> after(List<PeerHistory> earlier, ProcessState before, ProcessState process) {
        Map<Object, PeerHistory> known = new HashMap<>();
        earlier.forEach(history -> known.put(history.key(), history));
        List<PeerHistory> histories = new ArrayList<>();
        for (EndpointState endpoint : beyondJob(process)) {
            PeerHistory none = new PeerHistory(endpoint, Rates.NONE, Series.EMPTY, Series.EMPTY);
            PeerHistory old = known.get(none.key());
            Traffic moved = endpoint.traffic().since(old == null ? Traffic.NONE : old.endpoint.traffic());
            histories.add((old == null ? none : old).next(endpoint, Rates.of(moved, before, process)));
        }
        return histories;
    }

    private PeerHistory next(EndpointState now, Rates latest) {
        return new PeerHistory(now, latest, received.plus(latest.messagesReceived()), sent.plus(latest.messagesSent()));
    }

    private static List<EndpointState> beyondJob(ProcessState process) {
        if (process.isNative()) return process.callsUcpItself() ? process.endpoints() : List.of();
        int jobWorker = process.jobWorkerId();
        BiPredicate<Integer, Integer> beyond = (worker, peer) -> worker != jobWorker || peer >= process.size();
        // Most processes have none, and decoding the endpoints of a large job takes long.
        if (process.rows(EndpointSchema.TABLE).stream()
                .noneMatch(row -> beyond.test(row.integer(EndpointSchema.WORKER), row.integer(EndpointSchema.PEER))))
            return List.of();
        return process.endpoints().stream()
                .filter(endpoint -> beyond.test(endpoint.worker(), endpoint.peer()))
                .toList();
    }

    /** A closed endpoint's number is used again, but its connection's is not. */
    public Object key() {
        return List.of(endpoint.worker(), endpoint.peer(), endpoint.connection());
    }
}
