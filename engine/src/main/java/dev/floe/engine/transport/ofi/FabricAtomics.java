package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.transport.Mover;
import dev.floe.engine.transport.Transports;
import dev.floe.engine.transport.WorkerAddress;
import org.jspecify.annotations.Nullable;

/**
 * The fabric's own atomics. libfabric makes them atomic only with each other, so a worker that has them lets no CPU make
 * an atomic on its allocated regions. Unless a method says otherwise, it needs the worker's lock.
 */
public interface FabricAtomics {
    /** What an atomic does. */
    enum Kind {
        ADD(Abi.FI_SUM),
        AND(Abi.FI_BAND),
        OR(Abi.FI_BOR),
        XOR(Abi.FI_BXOR),
        SWAP(Abi.FI_ATOMIC_WRITE),
        COMPARE_AND_SWAP(Abi.FI_CSWAP);

        final int operation;

        Kind(int operation) {
            this.operation = operation;
        }
    }

    /** How the fabric names a range of memory, and the gate that says whether the range may still be used. */
    record Lease(long address, long length, long key, long gateAddress, long gateKey, long generation) {}

    /** A range of this worker's that is open to the fabric's atomics. */
    interface Exposure {
        Lease lease();

        /** Ends the lease, and tells whether every atomic that had begun was done in time. For any thread. */
        boolean revoke(Deadline deadline);
    }

    /** Makes atomics under one lease. */
    interface Client {
        /** The size is 4 or 8, and the caller has checked the range and the alignment. */
        void start(Listener listener, long id, Kind kind, long offset, int size, long operand, long expected);
    }

    /** Hears the end of an atomic, in a poll. */
    interface Listener {
        /** {@code STOPPED} means that the lease has ended, and that nothing was done. */
        void ended(long id, Mover.Ending ending, long old);
    }

    /** @throws dev.floe.engine.api.RequestException if the fabric refuses to register the gate */
    Exposure expose(Mover.Pin pin);

    /** A client of this worker's own exposure. */
    Client loopback(Lease lease);

    /** A client of a connected peer's exposure. If the fabric fails, the peer is reported lost as well. */
    Client reach(Peer peer, Lease lease);

    /** Null unless the worker has them. */
    static @Nullable FabricAtomics of(Transports transports) {
        return transports.open().get(OfiProvider.NAME) instanceof OfiTransport ofi ? ofi.atomics() : null;
    }

    /** Whether the worker at this address has them. This side needs no libfabric to tell. */
    static boolean areUsedBy(WorkerAddress worker) {
        byte[] address = worker.transports().get(OfiProvider.NAME);
        try {
            return address != null && OfiAddress.decode(address).hasAtomics;
        } catch (UnavailableException damaged) {
            // Leaving an atomic to its region's owner is always right.
            return true;
        }
    }
}
