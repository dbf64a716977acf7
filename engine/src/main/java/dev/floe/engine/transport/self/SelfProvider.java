package dev.floe.engine.transport.self;

import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;

/** The {@code self} component. */
public final class SelfProvider implements TransportProvider {
    @Override
    public String name() {
        return "self";
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public Transport open(TransportContext context) {
        return new SelfTransport(context);
    }
}
