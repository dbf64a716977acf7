package dev.floe.engine.transport;

import dev.floe.engine.api.Region;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.MemorySegment;

/** A transport whose network moves bytes between the memories of two workers, with no frames and no copy. */
public interface Mover {
    /** The shortest transfer that is worth moving this way. */
    long threshold();

    /** The variable that sets {@link #threshold()}. */
    String thresholdVariable();

    /** Whether the network is known to work between this worker and a connected peer. */
    boolean reaches(Peer peer);

    /**
     * Makes native memory known to the network, which may then read it, or also write it.
     *
     * @throws dev.floe.engine.api.RequestException if the network refuses
     */
    Pin pin(MemorySegment segment, Region.Access access);

    /**
     * Prepares to move all of {@code local}, to or from the memory of a connected peer's pin. It starts in the next poll.
     *
     * @param inward whether the bytes come from the peer
     */
    Transfer move(Peer peer, boolean inward, Pin local, long remoteAddress, long remoteKey, Watcher watcher);

    /**
     * Memory that the network knows.
     *
     * @param address how peers name its first byte
     * @param descriptor how the local network card names it
     * @param release to run once, when no transfer uses it any more
     */
    record Pin(MemorySegment segment, long address, long key, long descriptor, Runnable release) {}

    /** Follows a transfer, in the thread that drives the worker. */
    interface Watcher {
        /** Asked before each piece. */
        boolean mayContinue();

        /** The network has let go of the local memory. If the network failed, the peer is reported lost as well. */
        void ended(Ending ending);
    }

    /** How a transfer ended. */
    enum Ending {
        COMPLETE,
        STOPPED,
        FAILED
    }

    /** A transfer under way. */
    interface Transfer {
        /** Starts no further piece, and tells whether the network let go of the local memory in time. For any thread. */
        boolean stop(Deadline deadline);
    }
}
