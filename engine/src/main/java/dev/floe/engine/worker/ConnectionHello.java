package dev.floe.engine.worker;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.ConnectionManager;
import dev.floe.engine.transport.tcp.TcpTransport;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What two workers tell each other when one connects to the other's listener: a negative number that names the
 * connection, and their addresses. Afterwards they choose a transport as ranks do, and for TCP that is this same socket.
 */
final class ConnectionHello {
    static final byte REJECTED = 0;
    static final byte ACCEPTED = 1;

    private ConnectionHello() {}

    static byte[] requireSecret(byte[] secret) {
        if (secret.length == 0) throw new IllegalArgumentException("The secret is empty. Use 16 or more random bytes.");
        return secret.clone();
    }

    static InetSocketAddress requireResolved(InetSocketAddress address) {
        if (address.isUnresolved())
            throw new IllegalArgumentException("The host " + address.getHostString() + " is unknown.");
        return address;
    }

    static byte[] question(long id, byte[] address) {
        return ByteBuffer.allocate(Long.BYTES + address.length)
                .putLong(id)
                .put(address)
                .array();
    }

    static byte[] answer(byte verdict, byte[] rest) {
        return ByteBuffer.allocate(1 + rest.length).put(verdict).put(rest).array();
    }

    /** Gives the channel its peer's address, and gives who will take the socket, if TCP is open on both sides. */
    static @Nullable ConnectionManager bind(WorkerCore core, Channel channel, WorkerAddress peer) {
        ConnectionManager manager = null;
        if (core.channels.transports().open().get(TcpTransport.PROVIDER.name()) instanceof TcpTransport tcp
                && peer.transports().containsKey(TcpTransport.PROVIDER.name())) {
            manager = tcp.manager();
            manager.expect(channel.id());
        }
        channel.setAddress(peer);
        channel.open();
        return manager;
    }
}
