package dev.floe.engine.transport.tcp;

import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.UnavailableException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/** Feeds the TCP transport's parsers. */
public final class TcpFuzzing {
    private TcpFuzzing() {}

    public static void feedAddress(byte[] address) throws UnavailableException {
        TcpAddress.decode(address);
    }

    /** Gives the reader the bytes in pieces, as a socket would. */
    public static void feedStream(byte[] stream, Peer peer) {
        ByteBuffer left = ByteBuffer.wrap(stream);
        FrameReader reader = new FrameReader(peer, (target, offset, length) -> {
            int count = Math.min(Math.min(length, left.remaining()), 1 + stream.length % 97);
            MemorySegment.copy(stream, left.position(), target, ValueLayout.JAVA_BYTE, offset, count);
            left.position(left.position() + count);
            return count;
        });
        while (reader.poll()) Thread.onSpinWait();
        reader.close();
    }
}
