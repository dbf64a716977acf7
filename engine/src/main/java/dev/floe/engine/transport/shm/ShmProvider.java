package dev.floe.engine.transport.shm;

import dev.floe.engine.os.OsException;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.spi.UnavailableException;

/** The {@code shm} component. */
public final class ShmProvider implements TransportProvider {
    @Override
    public String name() {
        return "shm";
    }

    @Override
    public int priority() {
        return 80;
    }

    @Override
    public Transport open(TransportContext context) throws UnavailableException {
        try {
            return new ShmTransport(context);
        } catch (OsException e) {
            throw new UnavailableException(String.valueOf(e.getMessage()));
        }
    }
}
