package dev.floe.testing;

import dev.floe.engine.spi.Peer;

/** The only peer of a reader under test. It takes frames whole, and being lost fails the test. */
public abstract class LonePeer implements Peer {
    @Override
    public int receiveFrom(int header, long word, Source source, int length) {
        return -1;
    }

    @Override
    public void lost(String reason) {
        throw new AssertionError(reason);
    }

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
