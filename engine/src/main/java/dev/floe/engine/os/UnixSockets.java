package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** Sockets in the abstract namespace, which leave no file behind, and descriptors passed through them. */
public final class UnixSockets {
    private static final CFunction RECEIVE_MESSAGE = CFunction.libc("recvmsg");
    private static final int SO_PEERCRED = 17;
    private static final int SCM_RIGHTS = 1;
    private static final int MSG_CMSG_CLOEXEC = 0x4000_0000;
    // struct cmsghdr: 0 its length, 8 the level, 12 the type, 16 the descriptor.
    private static final int CONTROL_BYTES = 24;
    private static final int CONTROL_LENGTH = 20;

    /**
     * What {@link #receive} got.
     *
     * @param count the bytes, 0 at the end, or minus {@code errno}
     * @param descriptor -1 if none came
     */
    public record Received(int count, int descriptor) {}

    private UnixSockets() {}

    public static MemorySegment address(String name) {
        MemorySegment address = Arena.ofAuto().allocate(3L + name.length(), 2);
        address.set(ValueLayout.JAVA_SHORT, 0, (short) Sockets.AF_UNIX);
        address.asSlice(3).copyFrom(MemorySegment.ofArray(name.getBytes(StandardCharsets.US_ASCII)));
        return address;
    }

    /** Whether the process at the other end belongs to this user, as the kernel attests. */
    public static boolean isSameUser(int socket) throws OsException {
        return Sockets.option(socket, Sockets.SOL_SOCKET, SO_PEERCRED, 12).getInt(4) == Platform.userId();
    }

    public static void send(int socket, byte[] data, int descriptor) throws OsException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(CONTROL_BYTES, 8);
            control.set(ValueLayout.JAVA_LONG, 0, CONTROL_LENGTH);
            control.set(ValueLayout.JAVA_INT, 8, Sockets.SOL_SOCKET);
            control.set(ValueLayout.JAVA_INT, 12, SCM_RIGHTS);
            control.set(ValueLayout.JAVA_INT, 16, descriptor);
            long message = message(arena, arena.allocateFrom(ValueLayout.JAVA_BYTE, data), control);
            OsException.check(
                    Sockets.SEND_MESSAGE.callLong(socket, message, Sockets.MSG_NOSIGNAL), "pass a descriptor");
        }
    }

    public static Received receive(int socket, byte[] data) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment control = arena.allocate(CONTROL_LENGTH, 8);
            MemorySegment body = arena.allocate(data.length);
            int count = (int) RECEIVE_MESSAGE.callLong(socket, message(arena, body, control), MSG_CMSG_CLOEXEC);
            MemorySegment.ofArray(data).copyFrom(body);
            boolean passed = control.get(ValueLayout.JAVA_LONG, 0) == CONTROL_LENGTH
                    && control.get(ValueLayout.JAVA_INT, 12) == SCM_RIGHTS;
            return new Received(count, passed ? control.get(ValueLayout.JAVA_INT, 16) : -1);
        }
    }

    private static long message(Arena arena, MemorySegment body, MemorySegment control) {
        MemorySegment message = arena.allocate(Sockets.MESSAGE_BYTES, 8);
        message.set(
                ValueLayout.JAVA_LONG,
                16,
                arena.allocateFrom(ValueLayout.JAVA_LONG, body.address(), body.byteSize())
                        .address());
        message.set(ValueLayout.JAVA_LONG, 24, 1);
        message.set(ValueLayout.JAVA_LONG, 32, control.address());
        message.set(ValueLayout.JAVA_LONG, 40, control.byteSize());
        return message.address();
    }
}
