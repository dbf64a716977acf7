package dev.floe.engine.worker;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Listener;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.rows.WorkerErrors;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.ConnectionManager;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A caller who has proved the secret, and the answer that it waits for. */
final class ConnectionRequest implements Listener.Caller {
    private static final int MAX_REASON_LENGTH = 1000;

    final long id;
    final CompletableFuture<byte[]> answer = new CompletableFuture<>();

    /** Who takes the socket, once the answer is there. */
    @Nullable
    ConnectionManager manager;

    private final LocalWorker worker;
    private final byte[] encodedPeer;
    private final InetSocketAddress from;
    private @Nullable WorkerAddress peer;
    private boolean inHandler;

    ConnectionRequest(LocalWorker worker, byte[] question, InetSocketAddress from) {
        this.worker = worker;
        id = ByteBuffer.wrap(question).getLong() | Long.MIN_VALUE;
        encodedPeer = Arrays.copyOfRange(question, Long.BYTES, question.length);
        this.from = from;
    }

    /** Answers the caller. It runs in a poll. */
    void decide(Listener.Handler handler, BooleanSupplier hasGone) {
        if (!mayBeHandled(hasGone)) return;
        worker.row.setRunning(WorkerSchema.UserCode.LISTENER);
        int holds = worker.core.lock.unlockForUser();
        try {
            handler.handle(this);
        } catch (Throwable e) {
            worker.core.operations.reportUserFailure("a listener's handler", -1, e);
        } finally {
            worker.core.lock.relock(holds);
            worker.row.setRunning(WorkerSchema.UserCode.NONE);
        }
        turnAway("the listener did not accept it");
    }

    private synchronized boolean mayBeHandled(BooleanSupplier hasGone) {
        if (answer.isDone()) return false;
        String obstacle = worker.core.channels.obstacleToCallers();
        if (hasGone.getAsBoolean()) {
            turnAway("the caller has gone");
        } else if (obstacle != null) {
            WorkerErrors.note("listener", -1, "rejected a caller: " + obstacle);
            turnAway(obstacle);
        } else {
            try {
                peer = WorkerAddress.decode(encodedPeer);
                inHandler = true;
            } catch (FloeException e) {
                turnAway(String.valueOf(e.getMessage()));
            }
        }
        return inHandler;
    }

    @Override
    public InetSocketAddress address() {
        return from;
    }

    @Override
    public Endpoint accept() {
        return worker.core.lock.locked(this::admit);
    }

    private synchronized Endpoint admit() {
        requireUndecided();
        if (worker.core.channels.byId(id) != null) {
            turnAway("a worker cannot connect to its own listener; it reaches itself as an endpoint of its own");
            throw new IllegalStateException("The caller is this very worker.");
        }
        Channel channel = worker.core.channels.addConnection(id, InetSockets.text(from));
        manager = ConnectionHello.bind(worker.core, channel, Objects.requireNonNull(peer));
        answer.complete(ConnectionHello.answer(ConnectionHello.ACCEPTED, worker.address()));
        PeerEndpoint endpoint = worker.endpoints.of(channel);
        endpoint.remoteAddress = from;
        return endpoint;
    }

    @Override
    public synchronized void reject(String reason) {
        requireUndecided();
        turnAway(reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH)));
    }

    private void requireUndecided() {
        if (answer.isDone()) throw new IllegalStateException("This caller has been answered already.");
    }

    synchronized void turnAwayUnlessInHandler() {
        if (!inHandler) turnAway("the listener has closed");
    }

    synchronized void turnAway(String reason) {
        answer.complete(ConnectionHello.answer(ConnectionHello.REJECTED, reason.getBytes(StandardCharsets.UTF_8)));
    }
}
