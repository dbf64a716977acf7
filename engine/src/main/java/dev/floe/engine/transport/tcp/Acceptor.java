package dev.floe.engine.transport.tcp;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Poller;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.os.Threads;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Listens on threads of its own, so that a peer can connect while the worker's thread computes, and so that a silent
 * stranger holds nobody up.
 */
public final class Acceptor implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int MAX_CALLERS = 256;

    private final byte[] secret;
    private final Service service;
    private final Poller poller;
    private final List<Integer> listeners = new ArrayList<>();
    // The callers still in their handshake, oldest first; setting a flag turns one away.
    private final ArrayDeque<AtomicBoolean> callers = new ArrayDeque<>();
    private @Nullable Thread thread;
    private volatile boolean closed;

    /** Deals with a caller who has proved the secret. */
    public interface Service {
        /** Answers through the handshake, and tells whether it has kept the socket. */
        boolean serve(byte[] question, Handshake handshake, int socket) throws IOException;
    }

    public Acceptor(byte[] secret, Service service) throws OsException {
        this.secret = secret.clone();
        this.service = service;
        poller = new Poller();
    }

    /** Adds an address, before {@link #start}, and gives it with its port. */
    public InetSocketAddress listen(InetSocketAddress address) throws IOException {
        int listener = Sockets.listen(InetSockets.encode(address));
        listeners.add(listener);
        poller.watch(listener, false, () -> accept(listener));
        return InetSockets.localAddress(listener);
    }

    public void start() {
        thread = Threads.startDaemon("floe-tcp-accept", () -> {
            while (!closed) {
                poller.await(-1);
                poller.dispatch();
            }
        });
    }

    private void accept(int listener) {
        int socket = Sockets.accept(listener);
        if (socket < 0) {
            // Out of descriptors, the listener stays ready; do not spin on it.
            if (Errno.isOutOfDescriptors(socket)) report(Errno.describe(-socket));
            if (!Errno.isRetry(socket)) LockSupport.parkNanos(10_000_000);
            return;
        }
        AtomicBoolean turnedAway = new AtomicBoolean();
        synchronized (callers) {
            if (callers.size() == MAX_CALLERS) callers.removeFirst().set(true);
            callers.addLast(turnedAway);
        }
        try {
            Threads.startDaemon("floe-tcp-handshake", () -> greet(socket, turnedAway));
        } catch (OutOfMemoryError noThread) {
            report(noThread.getMessage());
            Libc.close(socket);
        }
    }

    private static void report(@Nullable String cause) {
        String problem = "cannot accept a peer over TCP: " + cause;
        ErrorLog.record("transport", -1, problem);
        Log.warnOnce("tcp accept", problem);
    }

    private void greet(int socket, AtomicBoolean turnedAway) {
        boolean kept = false;
        try {
            Handshake.prepare();
            Handshake handshake = new Handshake(socket, secret, () -> closed || turnedAway.get());
            kept = service.serve(handshake.hear(Deadline.after(PATIENCE)), handshake, socket);
        } catch (IOException e) {
            if (e instanceof Handshake.Failure failure && failure.problem() == Handshake.Problem.STRANGER) {
                ErrorLog.record("stranger", -1, "refused a TCP connection that did not prove the secret");
            } else if (e instanceof OsException) {
                report(e.getMessage());
            }
        } finally {
            if (!kept) Libc.close(socket);
            synchronized (callers) {
                callers.remove(turnedAway);
            }
        }
    }

    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        poller.wake();
        if (thread != null) Threads.join(thread);
        for (int listener : listeners) Libc.close(listener);
        poller.close();
    }
}
