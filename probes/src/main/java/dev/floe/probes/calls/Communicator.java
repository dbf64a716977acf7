package dev.floe.probes.calls;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One rank's view of a communicator, or of the group of a window or a file. */
public final class Communicator {
    private static final int RUNS = 6;

    private final long context;
    private final int ownIndex;
    private final int firstPeer;
    private final int peerCount;
    // Runs of consecutive ranks: where each starts among the members, and its first rank.
    private final int[] starts;
    private final int[] firsts;
    private final int size;

    @Nullable
    CallSite madeAt;

    @Nullable
    CallSite freedAt;

    long collectives;

    /** Throws an {@link IllegalArgumentException} for a record that makes no sense. */
    Communicator(long[] record, int worldSize) {
        if (record.length <= RUNS) throw new IllegalArgumentException("no members");
        context = record[2];
        ownIndex = (int) record[3];
        firstPeer = (int) record[4];
        peerCount = (int) record[5];
        starts = new int[record.length - RUNS];
        firsts = new int[starts.length];
        int count = 0;
        for (int run = 0; run < starts.length; run++) {
            starts[run] = count;
            firsts[run] = (int) (record[RUNS + run] >> 32);
            int last = (int) record[RUNS + run];
            count += last - firsts[run] + 1;
            if (firsts[run] < 0 || last < firsts[run] || last >= worldSize || count > worldSize)
                throw new IllegalArgumentException("no such ranks");
        }
        size = count;
        if (ownIndex < 0 || ownIndex >= size || firstPeer < 0 || peerCount <= 0 || peerCount > size - firstPeer)
            throw new IllegalArgumentException("no such members");
    }

    /** The same in all members. Only {@code MPI_COMM_SELF} shares it with other groups. */
    public long context() {
        return context;
    }

    /** Counts both sides of an intercommunicator, which all members list in the same order. */
    public int size() {
        return size;
    }

    public int ownIndex() {
        return ownIndex;
    }

    /** The rank that the program sees. */
    public int localRank() {
        return isInter() && firstPeer == 0 ? ownIndex - peerCount : ownIndex;
    }

    public int localSize() {
        return isInter() ? size - peerCount : size;
    }

    public boolean isInter() {
        return peerCount != size;
    }

    /** How many ranks a message can go to. */
    public int peerCount() {
        return peerCount;
    }

    /** Where the ranks that a message can go to start among the members. */
    public int firstPeer() {
        return firstPeer;
    }

    /** A member's rank in {@code MPI_COMM_WORLD}. */
    public int member(int index) {
        int found = Arrays.binarySearch(starts, index);
        int run = found >= 0 ? found : -found - 2;
        return firsts[run] + index - starts[run];
    }

    /** The rank in {@code MPI_COMM_WORLD} of a peer as the program names it, or {@link Operation#NOBODY}. */
    public int peer(int rank) {
        return rank >= 0 && rank < peerCount ? member(firstPeer + rank) : Operation.NOBODY;
    }

    /** Nothing for a predefined one. */
    public @Nullable CallSite madeAt() {
        return madeAt;
    }

    public @Nullable CallSite freedAt() {
        return freedAt;
    }

    @Override
    public String toString() {
        if (madeAt == null) return context == 0 ? "MPI_COMM_WORLD" : "MPI_COMM_SELF";
        String kind = madeAt.name().startsWith("MPI_Win")
                ? "window"
                : madeAt.name().startsWith("MPI_File") ? "file" : "communicator";
        return "the " + kind + " from " + madeAt;
    }
}
