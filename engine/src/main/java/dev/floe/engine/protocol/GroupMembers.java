package dev.floe.engine.protocol;

import java.util.Arrays;

/** The peers that make up a group, in the order of their ranks. */
public final class GroupMembers {
    private final int[] peers;
    private final int[] ranks;

    /** How many ranks had ended when a sender was last found among these. It needs the worker's lock. */
    public long aliveAsOf = -1;

    /** Takes each member's rank in the job. */
    public GroupMembers(int[] peers, int jobSize) {
        this.peers = peers.clone();
        ranks = new int[jobSize];
        Arrays.fill(ranks, -1);
        for (int rank = 0; rank < peers.length; rank++) ranks[peers[rank]] = rank;
    }

    public static GroupMembers all(int jobSize) {
        int[] peers = new int[jobSize];
        for (int rank = 0; rank < jobSize; rank++) peers[rank] = rank;
        return new GroupMembers(peers, jobSize);
    }

    public int size() {
        return peers.length;
    }

    public int peerOf(int rank) {
        return peers[rank];
    }

    public int rankOf(int peer) {
        return ranks[peer];
    }
}
