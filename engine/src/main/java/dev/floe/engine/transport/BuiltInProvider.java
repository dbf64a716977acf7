package dev.floe.engine.transport;

import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.spi.UnavailableException;
import java.io.IOException;

/** The provider of a transport that comes with Floe. If the system refuses it something, it is unavailable. */
public record BuiltInProvider(String name, int priority, Opener opener) implements TransportProvider {
    public interface Opener {
        Transport open(TransportContext context) throws IOException, UnavailableException;
    }

    @Override
    public Transport open(TransportContext context) throws UnavailableException {
        try {
            return opener.open(context);
        } catch (IOException e) {
            throw new UnavailableException(String.valueOf(e.getMessage()));
        }
    }
}
