package dev.floe.probes.model;

import java.util.HashMap;
import java.util.Map;

/** Who sent how much to whom. It holds only the pairs that have talked, by sender and then by peer. */
public record TrafficMatrix(int size, Map<Integer, Map<Integer, Traffic>> byRank) {
    public static TrafficMatrix of(JobState job) {
        Map<Integer, Map<Integer, Traffic>> byRank = new HashMap<>();
        for (ProcessState process : job.processes()) {
            Map<Integer, Traffic> peers = new HashMap<>();
            process.endpointsByRank().forEach((peer, endpoint) -> peers.put(peer, endpoint.traffic()));
            byRank.put(process.rank(), Map.copyOf(peers));
        }
        return new TrafficMatrix(job.size(), Map.copyOf(byRank));
    }

    /** The traffic with a peer, as the rank counted it. */
    public Traffic between(int rank, int peer) {
        return byRank.getOrDefault(rank, Map.of()).getOrDefault(peer, Traffic.NONE);
    }
}
