package dev.floe.engine.spi;

import org.jspecify.annotations.Nullable;

/**
 * What a worker offers its transports. Except for {@link #wake()}, call it only from within the worker's own calls to
 * the provider, the transport, its links and its descriptors' actions.
 */
public interface TransportContext {
    /** Whether every peer is on this host, in which case a transport must not listen beyond loopback. */
    boolean isSingleHost();

    /** The worker's rank in its job, or 0 outside one. It lets the ranks of a host spread over its devices. */
    default int rank() {
        return 0;
    }

    /** The peer that calls itself {@code id} (see {@link Peer#localId()}), or null. */
    @Nullable
    Peer peer(long id);

    /** Ends the worker's sleep, or its next one. Any thread may call it. */
    void wake();

    /**
     * Wakes the worker while a file descriptor is ready, and runs {@code ready} in the driving thread. A busy worker
     * looks at descriptors only now and then. A second call for the descriptor replaces the first.
     *
     * @param writable whether to watch for room to write, as well as for input
     */
    void watch(int descriptor, boolean writable, Runnable ready);

    /** Stops watching a descriptor. Call it before closing the descriptor. */
    void unwatch(int descriptor);

    /** Looks at the watched descriptors now, and runs the actions of those that are ready. */
    void pollDescriptors();
}
