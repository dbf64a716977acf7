package dev.floe.engine.transport.tcp;

import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.spi.UnavailableException;
import java.io.IOException;

/** The {@code tcp} component. */
public final class TcpProvider implements TransportProvider {
    public static final String NAME = "tcp";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public int priority() {
        return 20;
    }

    @Override
    public Transport open(TransportContext context) throws UnavailableException {
        try {
            return new TcpTransport(context);
        } catch (IOException e) {
            throw new UnavailableException(String.valueOf(e.getMessage()));
        }
    }
}
