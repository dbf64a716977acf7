package dev.floe.engine.protocol;

import java.util.Arrays;

/** The peers that make up a group, in the order of their ranks. */
public final class Members {
    private final int[] peers;
    private final int[] ranks;

    /** Takes each member's rank in the job. */
    public Members(int[] peers, int jobSize) {
        this.peers = peers.clone();
        ranks = new int[jobSize];
        Arrays.fill(ranks, -1);
        for (int rank = 0; rank < peers.length; rank++) ranks[peers[rank]] = rank;
    }

    public static Members all(int jobSize) {
        int[] peers = new int[jobSize];
        for (int rank = 0; rank < jobSize; rank++) peers[rank] = rank;
        return new Members(peers, jobSize);
    }

    public int size() {
        return peers.length;
    }

    public int peerOf(int rank) {
        return peers[rank];
    }

    /** An endpoint that is no rank of the job keeps its id. */
    public int rankOf(int peer) {
        return peer < ranks.length ? ranks[peer] : peer;
    }
}
