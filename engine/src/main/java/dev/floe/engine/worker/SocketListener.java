package dev.floe.engine.worker;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Listener;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.Acceptor;
import dev.floe.engine.transport.tcp.Handshake;
import dev.floe.engine.transport.tcp.Switchboard;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A listener. Handshakes run on the acceptor's threads; each decision is made in the thread that drives the worker. */
final class SocketListener implements Listener {
    private static final int LONGEST_REASON = 1000;
    // Each has a thread, which waits for as long as the worker is not driven.
    private static final int MAX_UNDECIDED = 1024;
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

    private final LocalWorker worker;
    private final Handler handler;
    private final Acceptor acceptor;
    private final InetSocketAddress address;
    private final Set<Call> undecided = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    SocketListener(LocalWorker worker, InetSocketAddress wanted, byte[] secret, Handler handler) {
        this.worker = worker;
        this.handler = handler;
        Acceptor opened = null;
        try {
            opened = new Acceptor(Introduction.requireSecret(secret), this::serve);
            address = opened.listen(wanted);
        } catch (IOException e) {
            if (opened != null) opened.close();
            throw new FloeException(
                    "cannot listen on " + InetSockets.text(wanted) + ": " + e.getMessage()
                            + ". Choose an address of this host and a free port, or port 0.",
                    e);
        }
        acceptor = opened;
        acceptor.start();
    }

    private boolean serve(byte[] question, Handshake handshake, int socket) throws IOException {
        if (question.length < Long.BYTES) return false;
        Call call = new Call(question, InetSockets.peerAddress(socket));
        undecided.add(call);
        if (closed) call.turnAway("the listener has closed");
        else if (undecided.size() > MAX_UNDECIDED)
            call.turnAway(MAX_UNDECIDED + " callers are waiting for the server already");
        else worker.core.progress.post(() -> decide(call, socket));
        byte[] answer = call.answer.join();
        undecided.remove(call);
        Switchboard switchboard = call.switchboard;
        try {
            handshake.answer(answer, Deadline.after(TIME_TO_ANSWER));
        } catch (Handshake.Failure _) {
            // An accepted caller who has gone is noticed by the transport, like any other peer.
        }
        if (switchboard != null) switchboard.deliver(call.id, socket);
        return switchboard != null;
    }

    private void decide(Call call, int socket) {
        synchronized (call) {
            if (call.answer.isDone()) return;
            // A caller says nothing more until it is answered, so input means that it has given up.
            if (Sockets.await(socket, Sockets.READABLE, 0)) {
                call.turnAway("the caller has gone");
                return;
            }
            String obstacle = worker.core.channels.obstacleToCallers();
            if (obstacle != null) {
                Core.noteError("listener", -1, "rejected a caller: " + obstacle);
                call.turnAway(obstacle);
                return;
            }
            try {
                call.peer = WorkerAddress.decode(call.encodedPeer);
            } catch (FloeException e) {
                call.turnAway(String.valueOf(e.getMessage()));
                return;
            }
            call.inHandler = true;
        }
        int holds = worker.core.unlockForUser();
        try {
            handler.handle(call);
        } catch (Throwable e) {
            Core.reportUserFailure("a listener's handler", -1, e);
        } finally {
            worker.core.relock(holds);
        }
        call.turnAway("the listener did not accept it");
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        closed = true;
        acceptor.close();
        for (Call call : undecided) call.turnAwayUnlessInHandler();
        worker.listeners.remove(this);
    }

    private final class Call implements Caller {
        final long id;
        final byte[] encodedPeer;
        final InetSocketAddress from;
        final CompletableFuture<byte[]> answer = new CompletableFuture<>();

        @Nullable
        WorkerAddress peer;

        @Nullable
        Switchboard switchboard;

        boolean inHandler;

        Call(byte[] question, InetSocketAddress from) {
            id = ByteBuffer.wrap(question).getLong() | Long.MIN_VALUE;
            encodedPeer = Arrays.copyOfRange(question, Long.BYTES, question.length);
            this.from = from;
        }

        @Override
        public InetSocketAddress address() {
            return from;
        }

        @Override
        public Endpoint accept() {
            return worker.core.locked(this::admit);
        }

        private synchronized Endpoint admit() {
            requireUndecided();
            if (worker.core.channels.byId(id) != null) {
                turnAway("a worker cannot connect to its own listener; it reaches itself as an endpoint of its own");
                throw new IllegalStateException("The caller is this very worker.");
            }
            Channel channel = worker.core.channels.addConnection(id, InetSockets.text(from));
            switchboard = Introduction.bind(worker.core, channel, Objects.requireNonNull(peer));
            answer.complete(Introduction.answer(Introduction.ACCEPTED, worker.address()));
            return worker.endpoints.of(channel);
        }

        @Override
        public synchronized void reject(String reason) {
            requireUndecided();
            turnAway(reason.substring(0, Math.min(reason.length(), LONGEST_REASON)));
        }

        private void requireUndecided() {
            if (answer.isDone()) throw new IllegalStateException("This caller has been answered already.");
        }

        synchronized void turnAwayUnlessInHandler() {
            if (!inHandler) turnAway("the listener has closed");
        }

        synchronized void turnAway(String reason) {
            answer.complete(Introduction.answer(Introduction.REJECTED, reason.getBytes(StandardCharsets.UTF_8)));
        }
    }
}
