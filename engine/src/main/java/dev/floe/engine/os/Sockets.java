package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Non-blocking stream sockets through libc, so that one poller can wait for them all. Subprocesses inherit none. */
public final class Sockets {
    public static final int AF_UNIX = 1;
    public static final int SOL_SOCKET = 1;
    public static final int READABLE = 1;
    public static final int WRITABLE = 4;

    static final CFunction SEND_MESSAGE = CFunction.libc("sendmsg");
    static final int MSG_NOSIGNAL = 0x4000;
    // struct msghdr: 16 the vector, 24 its length, 32 the control data, 40 its length.
    static final int MESSAGE_BYTES = 56;

    private static final CFunction SOCKET = CFunction.libc("socket");
    private static final CFunction BIND = CFunction.libc("bind");
    private static final CFunction LISTEN = CFunction.libc("listen");
    private static final CFunction ACCEPT = CFunction.libc("accept4");
    private static final CFunction CONNECT = CFunction.libc("connect");
    private static final CFunction SEND = CFunction.libc("send");
    private static final CFunction RECEIVE = CFunction.libc("recv");
    private static final CFunction SET_OPTION = CFunction.libc("setsockopt");
    private static final CFunction GET_OPTION = CFunction.libc("getsockopt");
    private static final CFunction POLL = CFunction.libc("poll");
    private static final int FLAGS = Libc.O_CLOEXEC | Libc.O_NONBLOCK;
    private static final int SOCK_STREAM = 1;
    private static final int SO_REUSEADDR = 2;
    private static final int BACKLOG = 65_535;

    private Sockets() {}

    public static int open(int family) throws OsException {
        return (int) OsException.check(SOCKET.callInt(family, SOCK_STREAM | FLAGS, 0), "socket");
    }

    /** Opens a socket of the address's family that listens there. */
    public static int listen(MemorySegment address) throws OsException {
        int socket = open(address.get(ValueLayout.JAVA_SHORT, 0));
        try {
            setOption(socket, SOL_SOCKET, SO_REUSEADDR, 1);
            OsException.check(BIND.callInt(address, socket, address.address(), address.byteSize(), 0, 0, 0), "bind");
            OsException.check(LISTEN.callInt(socket, BACKLOG), "listen");
            return socket;
        } catch (OsException e) {
            Libc.close(socket);
            throw e;
        }
    }

    /** Gives the new socket, or minus {@code errno}. */
    public static int accept(int listener) {
        return ACCEPT.callInt(MemorySegment.NULL, listener, 0, 0, FLAGS, 0, 0);
    }

    /** Gives 0, or minus {@code errno}. */
    public static int connect(int socket, MemorySegment address) {
        return CONNECT.callInt(address, socket, address.address(), address.byteSize(), 0, 0, 0);
    }

    /** Sends from a native segment, and gives the count or minus {@code errno}. */
    public static int send(int socket, MemorySegment data, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, data.byteSize());
        return (int) SEND.callLong(data, socket, data.address() + offset, length, MSG_NOSIGNAL, 0, 0);
    }

    /** Sends a head and then a body in one call. {@code work} is 88 bytes of room for the call's structures. */
    public static int send(
            int socket, long work, long head, int headLength, MemorySegment body, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, body.byteSize());
        long vector = work + MESSAGE_BYTES;
        Raw.putLong(work + 16, vector);
        Raw.putLong(work + 24, 2);
        Raw.putLong(vector, head);
        Raw.putLong(vector + 8, headLength);
        Raw.putLong(vector + 16, body.address() + offset);
        Raw.putLong(vector + 24, length);
        return (int) SEND_MESSAGE.callLong(body, socket, work, MSG_NOSIGNAL, 0, 0, 0);
    }

    /** Receives into a native segment, and gives the count, 0 at the end, or minus {@code errno}. */
    public static int receive(int socket, MemorySegment buffer, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffer.byteSize());
        return (int) RECEIVE.callLong(buffer, socket, buffer.address() + offset, length, 0, 0, 0);
    }

    /** Sets an option as far as the kernel knows it. */
    public static void setOption(int socket, int level, int option, int value) {
        try (Arena arena = Arena.ofConfined()) {
            SET_OPTION.callInt(
                    socket,
                    level,
                    option,
                    arena.allocateFrom(ValueLayout.JAVA_INT, value).address(),
                    Integer.BYTES);
        }
    }

    /** Reads an option's bytes. */
    public static ByteBuffer option(int socket, int level, int option, int bytes) throws OsException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(bytes, 8);
            long length = arena.allocateFrom(ValueLayout.JAVA_INT, bytes).address();
            OsException.check(GET_OPTION.callInt(socket, level, option, value.address(), length), "getsockopt");
            return ByteBuffer.wrap(value.toArray(ValueLayout.JAVA_BYTE)).order(ByteOrder.nativeOrder());
        }
    }

    /** Waits for at most this long, and tells whether the socket is ready or has failed. */
    public static boolean await(int socket, int events, int millis) {
        try (Arena arena = Arena.ofConfined()) {
            return POLL.callInt(
                            arena.allocateFrom(ValueLayout.JAVA_INT, socket, events)
                                    .address(),
                            1,
                            millis)
                    > 0;
        }
    }
}
