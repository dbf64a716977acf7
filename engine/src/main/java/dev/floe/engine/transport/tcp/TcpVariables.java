package dev.floe.engine.transport.tcp;

import dev.floe.engine.variable.Variable;
import java.time.Duration;

/** The settings of the {@code tcp} transport. */
public final class TcpVariables {
    public static final Variable<String> INTERFACES = Variable.text("transport_tcp_interfaces", "")
            .level(2)
            .synonym("transport_tcp_if_include")
            .help("The interfaces that a job on several hosts listens on, by name or CIDR, best first"
                    + " (ib0,10.1.0.0/16), or those to leave out (^docker0). Empty allows all. A job on one host"
                    + " listens on loopback alone.")
            .declare();

    public static final Variable<Duration> CONNECT_TIMEOUT = Variable.time("transport_tcp_connect_timeout", "5s")
            .range("1ms", "inf")
            .level(3)
            .help("How long one of a peer's addresses may take to answer before the next is tried.")
            .declare();

    public static final Variable<Duration> HANDSHAKE_TIMEOUT = Variable.time("transport_tcp_handshake_timeout", "10m")
            .level(6)
            .help("How long to keep trying a peer that takes connections but says nothing, as a paused process does.")
            .declare();

    public static final Variable<Duration> PEER_TIMEOUT = Variable.time("transport_tcp_peer_timeout", "30s")
            .range("2s", "inf")
            .level(3)
            .perWorker()
            .help(
                    "How long a peer's host may send no packet, not even a keepalive, before the peer counts as failed. A paused"
                            + " process does not count, because its kernel still answers.")
            .declare();

    public static final Variable<Long> FRAME_SIZE = Variable.size("transport_tcp_frame_size", "1m")
            .range("64k", "16m")
            .level(5)
            .perWorker()
            .help("The most bytes of a large message that one system call sends.")
            .declare();

    private TcpVariables() {}
}
