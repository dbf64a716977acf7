package dev.floe.engine.os;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;

/** IPv4 and IPv6 socket addresses as libc wants them. */
public final class InetSockets {
    private static final CFunction LOCAL_NAME = CFunction.libc("getsockname");
    private static final CFunction PEER_NAME = CFunction.libc("getpeername");
    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int IPV4_BYTES = 16;
    private static final int IPV6_BYTES = 28;
    private static final ValueLayout.OfShort PORT = ValueLayout.JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);

    private InetSockets() {}

    public static int open(InetSocketAddress address) throws OsException {
        return Sockets.open(address.getAddress() instanceof Inet6Address ? AF_INET6 : AF_INET);
    }

    public static MemorySegment encode(InetSocketAddress address) {
        byte[] host = address.getAddress().getAddress();
        boolean six = host.length > 4;
        MemorySegment encoded = Arena.ofAuto().allocate(six ? IPV6_BYTES : IPV4_BYTES, 4);
        encoded.set(ValueLayout.JAVA_SHORT, 0, (short) (six ? AF_INET6 : AF_INET));
        encoded.set(PORT, 2, (short) address.getPort());
        encoded.asSlice(six ? 8 : 4).copyFrom(MemorySegment.ofArray(host));
        if (address.getAddress() instanceof Inet6Address scoped)
            encoded.set(ValueLayout.JAVA_INT, 24, scoped.getScopeId());
        return encoded;
    }

    public static InetSocketAddress localAddress(int socket) throws IOException {
        return name(LOCAL_NAME, socket);
    }

    public static InetSocketAddress peerAddress(int socket) throws IOException {
        return name(PEER_NAME, socket);
    }

    private static InetSocketAddress name(CFunction function, int socket) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment encoded = arena.allocate(IPV6_BYTES, 4);
            long length = arena.allocateFrom(ValueLayout.JAVA_INT, IPV6_BYTES).address();
            OsException.check(function.callInt(socket, encoded.address(), length), function.name());
            MemorySegment host =
                    encoded.get(ValueLayout.JAVA_SHORT, 0) == AF_INET6 ? encoded.asSlice(8, 16) : encoded.asSlice(4, 4);
            return new InetSocketAddress(
                    InetAddress.getByAddress(host.toArray(ValueLayout.JAVA_BYTE)),
                    Short.toUnsignedInt(encoded.get(PORT, 2)));
        }
    }

    /** Gives {@code 10.0.0.1:4000} or {@code [fd00:0:0:0:0:0:0:1]:4000}. */
    public static String text(InetSocketAddress address) {
        String host = address.isUnresolved()
                ? address.getHostString()
                : address.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }
}
