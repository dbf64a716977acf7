package dev.floe.engine.transport.self;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.NativeMemory;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.transport.BuiltInProvider;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ring in private memory. Frames wait in it for the next poll, so that a send never calls into the receive path. */
public final class SelfTransport implements Transport {
    public static final BuiltInProvider PROVIDER = new BuiltInProvider("self", 100, SelfTransport::new);

    private static final RingLayout LAYOUT = RingLayout.of(256 << 10);

    private final TransportContext context;
    private @Nullable NativeMemory memory;
    private @Nullable RingReader reader;

    private SelfTransport(TransportContext context) {
        this.context = context;
    }

    @Override
    public byte[] address() {
        return new byte[0];
    }

    @Override
    public Link connect(Peer peer, byte[] address) throws UnavailableException {
        if (!peer.isSelf()) throw new UnavailableException("the peer is another worker");
        try {
            memory = NativeMemory.allocate("self ring", LAYOUT.totalBytes(), 4096);
        } catch (RequestException e) {
            throw new UnavailableException("no memory for its ring");
        }
        reader = new RingReader(memory.address(), LAYOUT, peer, context::wake).announce();
        return new RingLink(memory.address(), LAYOUT, context::wake);
    }

    @Override
    public void forget(Peer peer) {
        if (peer.isSelf()) close();
    }

    @Override
    public int progress() {
        return reader == null ? 0 : reader.poll();
    }

    @Override
    public boolean arm() {
        return reader == null || reader.arm();
    }

    @Override
    public List<Device> devices() {
        return List.of(new Device("memory", "loopback", LAYOUT.describe()));
    }

    @Override
    public void close() {
        reader = null;
        if (memory != null) memory.close();
    }
}
