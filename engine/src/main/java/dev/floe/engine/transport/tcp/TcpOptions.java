package dev.floe.engine.transport.tcp;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.variable.Overrides;

/** The kernel's part in a connection: no delay, and noticing a host that has stopped answering. */
final class TcpOptions {
    private static final int TCP = 6;
    private static final int NO_DELAY = 1;
    private static final int KEEP_IDLE = 4;
    private static final int KEEP_INTERVAL = 5;
    private static final int KEEP_COUNT = 6;
    private static final int INFO = 11;
    private static final int SO_KEEPALIVE = 9;
    // struct tcp_info
    private static final int INFO_SEGMENTS_IN = 140;
    private static final CFunction SHUTDOWN = CFunction.libc("shutdown");

    private TcpOptions() {}

    /** The time between this side's keepalives. */
    static int keepaliveSeconds(Overrides variables) {
        return Math.clamp(variables.get(TcpVariables.PEER_TIMEOUT).toSeconds() / 4, 1, 120);
    }

    static void apply(int socket, Overrides variables) {
        Sockets.setOption(socket, TCP, NO_DELAY, 1);
        Sockets.setOption(socket, TCP, KEEP_IDLE, keepaliveSeconds(variables));
        Sockets.setOption(socket, TCP, KEEP_INTERVAL, keepaliveSeconds(variables));
        Sockets.setOption(socket, TCP, KEEP_COUNT, 127);
        Sockets.setOption(socket, Sockets.SOL_SOCKET, SO_KEEPALIVE, 1);
    }

    /** Counts the packets that have come, keepalives included. It is 0 if the kernel does not tell. */
    static int packetsReceived(int socket) {
        try {
            return Sockets.option(socket, TCP, INFO, INFO_SEGMENTS_IN + Integer.BYTES)
                    .getInt(INFO_SEGMENTS_IN);
        } catch (OsException e) {
            return 0;
        }
    }

    static void endOutput(int socket) {
        SHUTDOWN.callInt(socket, 1);
    }

    /** Ends both directions at once. The descriptor stays open. */
    static void reset(int socket) {
        SHUTDOWN.callInt(socket, 2);
    }
}
