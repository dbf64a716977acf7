package dev.floe.engine.protocol.wire;

import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;

/** Stands in before there is a link and after it has gone. */
public enum NoLink implements Link {
    LINK;

    @Override
    public int maxPayload() {
        return 0;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
        return Outcome.FULL;
    }
}
