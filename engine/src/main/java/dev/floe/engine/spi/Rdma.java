package dev.floe.engine.spi;

import dev.floe.engine.api.Region;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A network that moves bytes between the memories of two workers, with no frames and no copy. The engine uses it for puts
 * and gets between allocated buffers: the caller pins its buffer, and the region's owner checks the access and starts the
 * transfer. The worker calls it from one thread at a time, unless a method says otherwise.
 */
public interface Rdma {
    /** The shortest transfer that is worth moving this way. */
    long threshold();

    /** The setting that changes {@link #threshold()}, for {@code floe explain}; empty if there is none. */
    default String thresholdVariable() {
        return "";
    }

    /** Whether the network is known to work between this worker and a connected peer. If not, frames carry the bytes. */
    boolean reaches(Peer peer);

    /**
     * Makes native memory known to the network, which may then read it, or also write it.
     *
     * @throws dev.floe.engine.api.RequestException if the network refuses
     */
    Pin pin(MemorySegment segment, Region.Access access);

    /**
     * Prepares to move all of {@code local}, to or from the memory of a connected peer's pin. The transfer starts, and its
     * watcher is called, only in a later {@link Transport#progress()}.
     *
     * @param inward whether the bytes come from the peer
     */
    Transfer move(Peer peer, boolean inward, Pin local, long remoteAddress, long remoteKey, Watcher watcher);

    /** The network's own atomics, if they are to make all atomics on this worker's allocated regions. It does not change. */
    default @Nullable RdmaAtomics atomics() {
        return null;
    }

    /** The setting that decides {@link #atomics()}, for {@code floe explain}; empty if there is none. */
    default String atomicsVariable() {
        return "";
    }

    /**
     * Memory that the network knows.
     *
     * @param segment the memory
     * @param address how peers name its first byte
     * @param key what peers must show
     * @param descriptor how the local network card names it
     * @param release to run once, on any thread, when no transfer uses it any more
     */
    record Pin(MemorySegment segment, long address, long key, long descriptor, Runnable release) {}

    /** Follows a transfer, in the thread that drives the worker. */
    interface Watcher {
        /** Asked before each piece. */
        boolean mayContinue();

        /** The network has let go of the local memory. If the network failed, the peer is reported lost as well. */
        void ended(Ending ending);
    }

    /** How a transfer or an atomic ended. */
    enum Ending {
        /** All of it was done. */
        COMPLETE,
        /** The engine asked for its end. */
        STOPPED,
        /** The network failed. */
        FAILED
    }

    /** A transfer under way. */
    interface Transfer {
        /** Starts no further piece, and tells whether the network let go of the local memory in time. For any thread. */
        boolean stop(Duration timeout);
    }
}
