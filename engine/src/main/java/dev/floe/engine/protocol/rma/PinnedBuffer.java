package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.region.BufferReference;
import dev.floe.engine.memory.region.Registration;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.text.Log;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory that the network may work on: kept from reuse, and registered. */
record PinnedBuffer(BufferReference loan, Rdma.Pin pin) {
    /** Gives null if the segment is no part of an allocated buffer, or the network refuses it. */
    static @Nullable PinnedBuffer of(
            WorkerMemory memory,
            Rdma rdma,
            MemorySegment segment,
            Region.Access access,
            @Nullable Registration region) {
        BufferReference loan = memory.lend(segment, region);
        if (loan == null) return null;
        try {
            return pin(loan, rdma, segment, access);
        } catch (RequestException e) {
            Log.warnOnce("rma", "memory cannot be registered with the network, so frames carry it: " + e.getMessage());
            return null;
        }
    }

    /** If the network refuses, it ends the loan and throws. */
    static PinnedBuffer pin(BufferReference loan, Rdma rdma, MemorySegment segment, Region.Access access) {
        try {
            return new PinnedBuffer(loan, rdma.pin(segment, access));
        } catch (RequestException e) {
            loan.close();
            throw e;
        }
    }

    void close() {
        pin.release().run();
        loan.close();
    }
}
