package dev.floe.engine.transport.tcp;

import dev.floe.engine.fault.Injection;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Overrides;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An established socket, and the reading of it. */
final class Connection implements Peer.Source {
    final Peer peer;
    final FrameReader reader;
    /** Whether it is on the transport's list of connections to read. */
    boolean listed;

    private final TransportContext context;
    private final int socket;
    private final @Nullable FrameWriter writer;
    private final Runnable onReady;
    private final boolean remote;
    private final IdleTimer silence;
    private boolean watchingOutput;
    private boolean ended;
    private int writesBeforeInput;

    Connection(
            TransportContext context, Peer peer, int socket, @Nullable FrameWriter writer, Consumer<Connection> ready) {
        this.context = context;
        this.peer = peer;
        this.socket = socket;
        this.writer = writer;
        reader = new FrameReader(peer, this);
        remote = isRemote(socket);
        silence = new IdleTimer(() -> TcpOptions.packetsReceived(socket), System::nanoTime);
        onReady = () -> {
            watchOutput(false);
            ready.accept(this);
        };
        context.watch(socket, false, onReady);
        if (writer != null) writer.attach(socket);
    }

    private static boolean isRemote(int socket) {
        try {
            return !InetSockets.peerAddress(socket).getAddress().isLoopbackAddress();
        } catch (IOException alreadyReset) {
            return false;
        }
    }

    @Override
    public int read(MemorySegment target, long offset, int length) {
        if (ended) return 0;
        boolean shorten = Injection.ENABLED && Injection.Point.SHORT_READ.fires();
        int count = Sockets.receive(socket, target, offset, shorten ? Math.min(length, 1 + length % 13) : length);
        if (count > 0) return count;
        if (count == 0) end("its TCP connection ended, as when a process is killed or exits without closing");
        else if (!Errno.isRetry(count)) end("its TCP connection failed: " + Errno.describe(-count));
        return 0;
    }

    /** Delivers what has come, and tells whether there was anything. */
    boolean poll() {
        // A handler may write an answer during the delivery.
        int writes = writes();
        if (!reader.poll()) return false;
        writesBeforeInput = writes;
        return true;
    }

    /** Whether this side has written since the last input. */
    boolean mayBeAnswered() {
        return writes() != writesBeforeInput;
    }

    private int writes() {
        return writer == null ? 0 : writer.writes();
    }

    void arm() {
        if (writer != null && writer.isBlocked()) watchOutput(true);
    }

    private void watchOutput(boolean wanted) {
        if (ended || wanted == watchingOutput) return;
        watchingOutput = wanted;
        context.watch(socket, wanted, onReady);
        if (!wanted && writer != null) writer.unblock();
    }

    /**
     * Ends the connection if no packet at all has come for too long. A live host answers this side's keepalives. Those
     * stop while the peer's window is full, and its own go on, even if the process is paused. {@code TCP_USER_TIMEOUT}
     * would end the connection to such a process.
     */
    void checkHost(int peersKeepaliveSeconds) {
        if (!remote || ended) return;
        long limit = Math.max(
                TimeUnit.NANOSECONDS.convert(Overrides.of(context).get(TcpVariables.PEER_TIMEOUT)),
                TimeUnit.SECONDS.toNanos(2L * peersKeepaliveSeconds));
        // With input unread, this side's window may be full too, and then neither sends keepalives.
        if (silence.nanos() >= limit && !Sockets.await(socket, Sockets.READABLE, 0)) {
            end("its host has been unreachable for " + Text.duration(limit) + " (" + TcpVariables.PEER_TIMEOUT.name()
                    + ")");
        }
    }

    private void end(String reason) {
        ended = true;
        context.unwatch(socket);
        peer.lost(reason);
    }

    void close() {
        context.unwatch(socket);
        Libc.close(socket);
        reader.close();
    }
}
