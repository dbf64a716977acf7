package dev.floe.engine.transport.tcp;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Sockets;
import java.nio.ByteBuffer;
import java.time.Duration;

/** The kernel's part in a connection: no delay, and noticing a host that has stopped answering. */
final class TcpOptions {
    private static final int TCP = 6;
    private static final int NO_DELAY = 1;
    private static final int KEEP_IDLE = 4;
    private static final int KEEP_INTERVAL = 5;
    private static final int KEEP_COUNT = 6;
    private static final int INFO = 11;
    private static final int LONGEST_RETRY_MILLIS = 44;
    private static final int SO_KEEPALIVE = 9;
    // struct tcp_info
    private static final int INFO_RETRANSMITS = 2;
    private static final int INFO_PROBES = 3;
    private static final int INFO_MILLIS_SINCE_ACK = 56;
    private static final CFunction SHUTDOWN = CFunction.libc("shutdown");

    private TcpOptions() {}

    static void apply(int socket, Duration peerTimeout) {
        Sockets.setOption(socket, TCP, NO_DELAY, 1);
        int seconds = Math.clamp(peerTimeout.toSeconds() / 4, 1, 120);
        Sockets.setOption(socket, Sockets.SOL_SOCKET, SO_KEEPALIVE, 1);
        Sockets.setOption(socket, TCP, KEEP_IDLE, seconds);
        Sockets.setOption(socket, TCP, KEEP_INTERVAL, seconds);
        Sockets.setOption(socket, TCP, KEEP_COUNT, 127);
        // Since Linux 6.15. Before, the probes of a full window back off to two minutes.
        Sockets.setOption(socket, TCP, LONGEST_RETRY_MILLIS, Math.max(seconds, 2) * 1000);
    }

    /**
     * Whether the host has left retransmissions or probes unanswered for this long. {@code TCP_USER_TIMEOUT} would also
     * end the connection to a paused process whose window is full.
     */
    static boolean isUnanswered(int socket, Duration peerTimeout) {
        try {
            ByteBuffer info = Sockets.option(socket, TCP, INFO, 64);
            return (info.get(INFO_RETRANSMITS) > 1 || info.get(INFO_PROBES) > 1)
                    && info.getInt(INFO_MILLIS_SINCE_ACK) >= peerTimeout.toMillis();
        } catch (OsException e) {
            return false;
        }
    }

    /** Ends both directions at once. The descriptor stays open. */
    static void reset(int socket) {
        SHUTDOWN.callInt(socket, 2);
    }
}
