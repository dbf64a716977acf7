package dev.floe.engine.spi;

import java.time.Duration;

/**
 * A network's own atomics. They need be atomic only with each other, so a worker that has them lets no CPU make an atomic
 * on its allocated regions. The worker calls it from one thread at a time, unless a method says otherwise.
 */
public interface RdmaAtomics {
    /** What an atomic does. Each gives the old value. */
    enum Kind {
        ADD,
        AND,
        OR,
        XOR,
        SWAP,
        COMPARE_AND_SWAP
    }

    /**
     * What a peer needs in order to make atomics on a range, for as long as its owner allows. The engine passes it on, and
     * reads only the length.
     *
     * @param address how the network names the range
     * @param length of the range, in bytes
     * @param key what the network asks for
     * @param refcountAddress how the network names a word that counts the peers who are using the lease
     * @param refcountKey what the network asks for there
     * @param generation what that word holds while the lease lasts
     */
    record Lease(long address, long length, long key, long refcountAddress, long refcountKey, long generation) {}

    /** A range of this worker's that is open to the network's atomics. */
    interface Exposure {
        /** What to give to peers. */
        Lease lease();

        /** Ends the lease, and tells whether every atomic that had begun was done in time. For any thread. */
        boolean revoke(Duration timeout);
    }

    /** Makes atomics under one lease. */
    interface Client {
        /** The size is 4 or 8, and the caller has checked the range and the alignment. */
        void start(Listener listener, long id, Kind kind, long offset, int size, long operand, long expected);
    }

    /** Hears the end of an atomic, in {@link Transport#progress()}. */
    interface Listener {
        /** {@code STOPPED} means that the lease has ended, and that nothing was done. */
        void ended(long id, Rdma.Ending ending, long old);
    }

    /**
     * Opens pinned memory to atomics.
     *
     * @throws dev.floe.engine.api.RequestException if the network refuses
     */
    Exposure expose(Rdma.Pin pin);

    /** A client of this worker's own exposure. */
    Client loopback(Lease lease);

    /** A client of a connected peer's exposure. If the network fails, the peer is reported lost as well. */
    Client reach(Peer peer, Lease lease);
}
