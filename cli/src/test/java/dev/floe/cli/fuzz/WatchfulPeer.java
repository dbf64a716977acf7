package dev.floe.cli.fuzz;

import dev.floe.engine.spi.Peer;
import dev.floe.engine.variable.Source;
import java.lang.foreign.MemorySegment;

/** Takes frames by address, and fails if one lies outside the memory that its transport owns. */
final class WatchfulPeer implements Peer {
    private final long span;
    private long lowest = Long.MAX_VALUE;
    private long highest;

    /** For a buffer of this size whose place is not known. */
    WatchfulPeer(long span) {
        this.span = span;
    }

    WatchfulPeer(MemorySegment memory) {
        span = memory.byteSize();
        lowest = memory.address();
        highest = lowest + span;
    }

    @Override
    public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
        lowest = Math.min(lowest, offset);
        highest = Math.max(highest, offset + length);
        if (length < 0 || highest - lowest > span) throw new AssertionError("a frame lies outside the buffer");
        return word % 2 == 0;
    }

    @Override
    public int receiveFrom(int header, long word, Source source, int length) {
        return -1;
    }

    @Override
    public void lost(String reason) {}

    @Override
    public long id() {
        return 1;
    }

    @Override
    public long localId() {
        return 0;
    }

    @Override
    public boolean isSelf() {
        return false;
    }
}
