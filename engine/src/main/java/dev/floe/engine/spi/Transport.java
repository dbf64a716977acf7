package dev.floe.engine.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames between one worker and its peers: reliably, and in order on each {@link Link}. The worker calls it
 * from one thread at a time, and no method may block.
 */
public interface Transport extends AutoCloseable {
    /**
     * What a peer needs in order to connect, at most 1024 bytes. It reaches the job's ranks and nobody else, so it may
     * hold a secret; a transport that strangers can reach must use one.
     */
    byte[] address();

    /**
     * Opens the way to a peer. It may finish later, and report a failure through {@link Peer#lost}. The peer may
     * connect in the other direction too, or use another transport for that.
     *
     * @param address what {@link #address()} gave in the peer
     * @throws UnavailableException with the reason why this transport does not reach the peer
     */
    Link connect(Peer peer, byte[] address) throws UnavailableException;

    /** Releases whatever is held for a peer, in both directions, if anything is. Its link is not used again. */
    void forget(Peer peer);

    /** Hands a bounded number of arrived frames to their {@link Peer}s, and gives how many things it did. */
    int progress();

    /**
     * Prepares for the worker's sleep: from now on a new frame, or room on a link that was full, must wake it through
     * {@link TransportContext}. A transport that does not is still polled, but only about twenty times a second.
     *
     * @return false if there is work already
     */
    boolean arm();

    /** Undoes {@link #arm()}, whatever that returned. */
    default void disarm() {}

    /** Called about twenty times a second while the worker is driven, for chores that are too slow for every poll. */
    default void tick() {}

    /** The network's own remote memory access, for the peers that this transport connects; null if it has none. */
    default @Nullable Rdma rdma() {
        return null;
    }

    /** The devices in use, for {@code floe info -d}. */
    default List<Device> devices() {
        return List.of();
    }

    /** Releases everything, links included. A second call does nothing. */
    @Override
    void close();
}
