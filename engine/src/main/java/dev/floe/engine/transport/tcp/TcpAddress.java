package dev.floe.engine.transport.tcp;

import dev.floe.engine.spi.UnavailableException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where a worker listens, the key that a peer must know, and how often it sends keepalives. */
@SuppressWarnings("ArrayRecordComponent") // Addresses are never compared.
record TcpAddress(byte[] key, int keepaliveSeconds, List<InetSocketAddress> sockets) {
    static final int KEY_BYTES = 32;
    static final int MAX_SOCKETS = 32;

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(KEY_BYTES + 1 + sockets.size() * 19)
                .put(key)
                .put((byte) keepaliveSeconds);
        for (InetSocketAddress socket : sockets) {
            byte[] host = socket.getAddress().getAddress();
            out.put((byte) host.length).put(host).putChar((char) socket.getPort());
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    static TcpAddress decode(byte[] encoded) throws UnavailableException {
        try {
            ByteBuffer in = ByteBuffer.wrap(encoded);
            byte[] key = new byte[KEY_BYTES];
            in.get(key);
            int keepaliveSeconds = Byte.toUnsignedInt(in.get());
            List<InetSocketAddress> sockets = new ArrayList<>();
            while (in.hasRemaining()) {
                byte[] host = new byte[Byte.toUnsignedInt(in.get())];
                in.get(host);
                sockets.add(new InetSocketAddress(InetAddress.getByAddress(host), in.getChar()));
            }
            return new TcpAddress(key, keepaliveSeconds, sockets);
        } catch (BufferUnderflowException | UnknownHostException e) {
            throw new UnavailableException("the peer's address is damaged");
        }
    }
}
