package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.Loan;
import dev.floe.engine.memory.Registration;
import dev.floe.engine.memory.WorkerMemory;
import dev.floe.engine.os.Log;
import dev.floe.engine.transport.Mover;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory that the network may work on: kept from reuse, and registered. */
record Lent(Loan loan, Mover.Pin pin) {
    /** Gives null if the segment is no part of an allocated buffer, or the network refuses it. */
    static @Nullable Lent of(
            WorkerMemory memory,
            Mover mover,
            MemorySegment segment,
            Region.Access access,
            @Nullable Registration region) {
        Loan loan = memory.lend(segment, region);
        if (loan == null) return null;
        try {
            return pin(loan, mover, segment, access);
        } catch (RequestException e) {
            Log.warnOnce("rma", "memory cannot be registered with the network, so frames carry it: " + e.getMessage());
            return null;
        }
    }

    /** If the network refuses, it ends the loan and throws. */
    static Lent pin(Loan loan, Mover mover, MemorySegment segment, Region.Access access) {
        try {
            return new Lent(loan, mover.pin(segment, access));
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
