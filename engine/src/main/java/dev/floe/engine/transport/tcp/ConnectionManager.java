package dev.floe.engine.transport.tcp;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gets one connection to each peer, by dialling or by being dialled, and hands it to the worker's thread. When two
 * dial each other at once, the call of the lower id is the one that is kept. Safe on any thread.
 */
public final class ConnectionManager implements AutoCloseable {
    private static final byte KEPT = 1;
    private static final byte CROSSED = 0;
    private static final long REDIAL_NANOS = 20_000_000;
    private static final int MAX_STRETCH = 8;

    private enum Line {
        DIALLING,
        TAKEN
    }

    /**
     * The end of an attempt: a socket, or -1 and the failure.
     *
     * @param inputOnly whether it is the listening end of a worker's connection to itself
     */
    record Arrival(long peer, int socket, boolean inputOnly, String failure) {}

    private final Runnable wake;
    private final Map<Long, Line> lines = new HashMap<>();
    private final ArrayDeque<Arrival> arrivals = new ArrayDeque<>();
    private volatile boolean hasArrivals;
    private boolean closed;

    ConnectionManager(Runnable wake) {
        this.wake = wake;
    }

    synchronized void dial(long peer, long self, TcpAddress address) {
        if (lines.putIfAbsent(peer, Line.DIALLING) == null) {
            Threads.startDaemon("floe-tcp-dial", () -> {
                try {
                    Handshake.prepare();
                    keepDialling(peer, self, address);
                } catch (OsException | RuntimeException | Error e) {
                    giveUp(peer, "this process cannot dial it: " + (e instanceof OsException ? e.getMessage() : e));
                }
            });
        }
    }

    private synchronized boolean isDialling(long peer) {
        return !closed && lines.get(peer) == Line.DIALLING;
    }

    /** Later rounds try only the addresses that gave hope, and wait longer, so that a busy peer is not made busier. */
    private void keepDialling(long peer, long self, TcpAddress address) {
        byte[] question =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(self).putLong(peer).array();
        Deadline patience = Deadline.after(TcpVariables.HANDSHAKE_TIMEOUT.get());
        Map<InetSocketAddress, String> attempts = new LinkedHashMap<>();
        List<InetSocketAddress> hopeful = address.sockets();
        int stretch = 1;
        do {
            List<InetSocketAddress> tried = hopeful;
            hopeful = new ArrayList<>();
            for (InetSocketAddress socket : tried) {
                if (!isDialling(peer)) return;
                try {
                    if (call(peer, socket, address.key(), question, stretch, patience)) return;
                    attempts.put(socket, InetSockets.text(socket) + ": it is dialling this side");
                    hopeful = List.of(socket);
                    awaitCall(peer, stretch);
                    break;
                } catch (IOException e) {
                    attempts.put(socket, InetSockets.text(socket) + ": " + e.getMessage());
                    boolean silent =
                            e instanceof Handshake.Failure failure && failure.problem() == Handshake.Problem.SILENT;
                    if (silent && mayLeadTo(address, socket)) hopeful.add(socket);
                }
            }
            if (!hopeful.isEmpty()) LockSupport.parkNanos(REDIAL_NANOS * stretch);
            stretch = Math.min(2 * stretch, MAX_STRETCH);
        } while (!hopeful.isEmpty() && !patience.hasPassed());
        giveUp(peer, "no TCP address of it works (" + String.join("; ", attempts.values()) + ")");
    }

    private static Deadline connectTime(int stretch) {
        long nanos = TimeUnit.NANOSECONDS.convert(TcpVariables.CONNECT_TIMEOUT.get());
        return Deadline.after(Duration.ofNanos(nanos).multipliedBy(stretch));
    }

    private synchronized void awaitCall(long peer, int stretch) {
        Deadline deadline = connectTime(stretch);
        try {
            while (isDialling(peer) && !deadline.hasPassed())
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remainingNanos());
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing interrupts this thread", e);
        }
    }

    // An address that this host has too, such as docker0's, leads here, and so not to a peer that is elsewhere.
    private static boolean mayLeadTo(TcpAddress peer, InetSocketAddress socket) {
        return !isHere(socket) || peer.sockets().stream().allMatch(ConnectionManager::isHere);
    }

    private static boolean isHere(InetSocketAddress socket) {
        try {
            return NetworkInterface.getByInetAddress(socket.getAddress()) != null;
        } catch (SocketException e) {
            return false;
        }
    }

    private boolean call(
            long peer, InetSocketAddress address, byte[] key, byte[] question, int stretch, Deadline patience)
            throws IOException {
        int socket = InetSockets.open(address);
        boolean kept = false;
        Handshake handshake = new Handshake(socket, key, () -> !isDialling(peer));
        try {
            byte[] answer = handshake.ask(address, question, connectTime(stretch), patience);
            kept = answer.length == 1 && answer[0] == KEPT;
        } catch (Handshake.Failure e) {
            if (e.problem() == Handshake.Problem.SILENT) handshake.unmaskStranger();
            throw e;
        } finally {
            if (!kept) Libc.close(socket);
        }
        if (kept) {
            expect(peer);
            deliver(peer, socket);
        }
        return kept;
    }

    private synchronized void giveUp(long peer, String failure) {
        if (isDialling(peer)) add(new Arrival(peer, -1, false, failure));
    }

    /** Serves a peer that has dialled this worker. */
    boolean answer(byte[] question, Handshake handshake, int socket) throws IOException {
        if (question.length != 2 * Long.BYTES) return false;
        ByteBuffer ids = ByteBuffer.wrap(question);
        long peer = ids.getLong();
        long self = ids.getLong();
        boolean keep = peer == self || take(peer, self);
        try {
            handshake.answer(new byte[] {keep ? KEPT : CROSSED}, Deadline.after(TcpVariables.CONNECT_TIMEOUT.get()));
        } catch (Handshake.Failure _) {
            // The socket is handed over all the same: reading it tells the worker that the peer has gone.
        }
        if (keep) add(new Arrival(peer, socket, peer == self, ""));
        return keep;
    }

    private synchronized boolean take(long peer, long self) {
        Line line = lines.get(peer);
        if (line == Line.TAKEN || (line == Line.DIALLING && self < peer)) return false;
        expect(peer);
        return true;
    }

    /** Promises a connection to this peer that is made elsewhere, so that none is dialled. */
    public synchronized void expect(long peer) {
        lines.put(peer, Line.TAKEN);
        notifyAll();
    }

    /** Hands over a promised connection. */
    public void deliver(long peer, int socket) {
        add(new Arrival(peer, socket, false, ""));
    }

    private synchronized void add(Arrival arrival) {
        if (closed) {
            if (arrival.socket >= 0) Libc.close(arrival.socket);
            return;
        }
        arrivals.addLast(arrival);
        hasArrivals = true;
        wake.run();
    }

    boolean hasArrivals() {
        return hasArrivals;
    }

    synchronized @Nullable Arrival nextArrival() {
        Arrival next = arrivals.pollFirst();
        hasArrivals = !arrivals.isEmpty();
        return next;
    }

    synchronized void forget(long peer) {
        lines.remove(peer);
        notifyAll();
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
        for (Arrival arrival = nextArrival(); arrival != null; arrival = nextArrival()) add(arrival);
    }
}
