package dev.floe.engine.transport.tcp;

import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Measures for how long a count of packets has stood still. A count of 0 means that it is not known. */
final class IdleTimer {
    private final IntSupplier packets;
    private final LongSupplier clock;
    private int packetsSeen;
    private long heardAt;

    IdleTimer(IntSupplier packets, LongSupplier clock) {
        this.packets = packets;
        this.clock = clock;
    }

    /** This process may be paused between any two readings, so only time that lies between two equal counts is taken. */
    long nanos() {
        long before = clock.getAsLong();
        int count = packets.getAsInt();
        if (count == packetsSeen && count != 0) return before - heardAt;
        packetsSeen = count;
        heardAt = clock.getAsLong();
        return 0;
    }
}
