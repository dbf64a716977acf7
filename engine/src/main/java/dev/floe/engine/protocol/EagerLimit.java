package dev.floe.engine.protocol;

import dev.floe.engine.spi.Link;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Registry;

/** A worker's {@code protocol_eager_limit}, as a copy that costs one load. */
public final class EagerLimit implements AutoCloseable {
    private final Overrides variables;
    private final Handle watch;
    private volatile int bytes;

    EagerLimit(Overrides variables) {
        this.variables = variables;
        // Not onChange, since a set that repeats the process's value still replaces the worker's own.
        watch = Registry.global().listen((_, _) -> read());
        read();
    }

    private synchronized void read() {
        bytes = (int) Math.min(Link.PAYLOAD_LIMIT, variables.get(ProtocolVariables.EAGER_LIMIT));
    }

    /** The longest message that the user lets be eager, whatever a link says. */
    public int bytes() {
        return bytes;
    }

    @Override
    public void close() {
        watch.close();
    }
}
