package dev.floe.engine.protocol.rma;

import dev.floe.engine.memory.region.Registration;
import dev.floe.engine.protocol.Operation;
import org.jspecify.annotations.Nullable;

/** The part of a request that belongs to remote memory. */
final class RemoteAccess implements Operation.Part {
    /** At the side that has asked. */
    @Nullable
    PeerRegion region;

    long offset;

    // Of an atomic. The code is one of those in Atomics.
    int code;
    long operand;
    long expected;

    /** At the owner, for the answer to a get. */
    @Nullable
    Registration source;

    static RemoteAccess of(Operation request) {
        if (request.remoteAccess == null) request.remoteAccess = new RemoteAccess();
        return (RemoteAccess) request.remoteAccess;
    }

    @Override
    public void clear() {
        region = null;
        source = null;
    }
}
