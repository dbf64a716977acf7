package dev.floe.engine.spi;

import java.lang.foreign.MemorySegment;

/** The engine's end of the traffic with one peer. Transports call it only from the thread that drives the worker. */
public interface Peer {
    /** The number by which this worker knows the peer. */
    long id();

    /** The number by which the peer knows this worker: a transport passes it on when it connects. */
    long localId();

    /** Whether the peer is this very worker. */
    boolean isSelf();

    /**
     * Takes one frame. The engine does not keep {@code data}, and may send before it returns.
     *
     * @return false if the caller of the worker has what it waited for, so that further frames are better left for the
     *     next {@link Transport#progress()}
     */
    boolean receive(int header, long word, MemorySegment data, long offset, int length);

    /**
     * Lets the engine read a piece of a {@link Link#BULK} frame straight into its destination, which saves a copy.
     *
     * @return what {@code source} returned, or -1 if the bytes must come through {@link #receive} instead
     */
    int receiveFrom(int header, long word, Source source, int length);

    /** Reports that the peer can no longer be reached. Frames that arrived before may still be delivered. */
    void lost(String reason);

    /** Bytes that a transport has not read yet. */
    @FunctionalInterface
    interface Source {
        /**
         * Reads at most {@code length} bytes to {@code offset} of a native segment, and gives how many, perhaps 0. It is
         * called only inside {@link Peer#receiveFrom}, and must not keep the segment.
         */
        int read(MemorySegment target, long offset, int length);
    }
}
