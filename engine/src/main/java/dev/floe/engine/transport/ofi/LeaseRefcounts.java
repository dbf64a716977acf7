package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Platform;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import java.util.ArrayDeque;

/**
 * The words by which leases end. An access with a stale key may disable the whole endpoint, so a client first counts
 * itself into the low half of a word that stays registered, and reads the generation in the high half. The owner ends a
 * lease by raising the generation, and waits until the count is 0. Only the fabric changes such a word.
 *
 * <p>Callers hold the fabric's monitor.
 */
final class LeaseRefcounts {
    static final long NEXT_GENERATION = 1L << 32;
    private static final int BLOCK_BYTES = 4096;

    private record Refcount(long address, long key, long generation) {}

    private final Fabric fabric;
    private final ArrayDeque<Refcount> free = new ArrayDeque<>();

    LeaseRefcounts(Fabric fabric) {
        this.fabric = fabric;
    }

    static long generation(long word) {
        return word & -NEXT_GENERATION;
    }

    static boolean isEmpty(long word) {
        return (int) word == 0;
    }

    RdmaAtomics.Lease open(Rdma.Pin pin) {
        if (free.isEmpty()) grow();
        Refcount refcount = free.removeFirst();
        return new RdmaAtomics.Lease(
                pin.address(),
                pin.segment().byteSize(),
                pin.key(),
                refcount.address,
                refcount.key,
                refcount.generation);
    }

    private void grow() {
        long block = fabric.allocate(BLOCK_BYTES, Platform.PAGE_ALIGNMENT);
        long key = fabric.register(block, BLOCK_BYTES, Abi.FI_REMOTE_READ | Abi.FI_REMOTE_WRITE)
                .key();
        long first = fabric.offer.demands(Abi.FI_MR_VIRT_ADDR) ? block : 0;
        for (long at = 0; at < BLOCK_BYTES; at += Long.BYTES) free.add(new Refcount(first + at, key, 0));
    }

    /** Takes back the refcount of a lease whose generation has been raised. */
    void giveBack(RdmaAtomics.Lease ended) {
        free.push(new Refcount(ended.refcountAddress(), ended.refcountKey(), ended.generation() + NEXT_GENERATION));
    }
}
