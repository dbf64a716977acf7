package dev.floe.engine.worker;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.os.InetSockets;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Threads;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.transport.tcp.ConnectionManager;
import dev.floe.engine.transport.tcp.Handshake;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One call to a listener. The handshake has a thread of its own, so the worker goes on serving its other peers. */
final class OutgoingConnection {
    // Each has a thread and a socket.
    private static final int MAX_CALLS = 1024;

    private final LocalWorker worker;
    private final WorkerCore core;
    private final InetSocketAddress address;
    private final byte[] secret;
    private final Deadline deadline;
    private final CompletableFuture<byte[]> answer = new CompletableFuture<>();
    private final CompletableFuture<Endpoint> result = new CompletableFuture<>();
    private final long id = Platform.randomLong() | Long.MIN_VALUE;
    private volatile boolean abandoned;
    private int socket = -1;
    private @Nullable Channel channel;

    OutgoingConnection(LocalWorker worker, InetSocketAddress address, byte[] secret, Duration timeout) {
        this.worker = worker;
        this.address = ConnectionHello.requireResolved(address);
        this.secret = ConnectionHello.requireSecret(secret);
        core = worker.core;
        deadline = Deadline.after(timeout);
    }

    Endpoint connect() {
        core.lock.runLocked(core.progress::requireOutsideHandler);
        var _ = start();
        if (!core.waiter.until(result::isDone, Deadline.NEVER)) {
            RequestException cause = Thread.currentThread().isInterrupted()
                    ? failure(RequestException.Kind.INTERRUPTED, "the thread was interrupted")
                    : failure(RequestException.Kind.CLOSED, "its worker was closed");
            result.completeExceptionally(cause);
            core.lock.runLocked(() -> fail(cause));
        }
        if (!(result.state() == Future.State.FAILED && result.exceptionNow() instanceof RequestException cause))
            return result.resultNow();
        // Made anew, for the caller's stack.
        throw new RequestException(cause.kind(), -1, String.valueOf(cause.getMessage()));
    }

    CompletableFuture<Endpoint> start() {
        core.lock.enterOpen();
        try {
            if (worker.dialling.size() >= MAX_CALLS) {
                result.completeExceptionally(failure(
                        RequestException.Kind.NO_MEMORY, MAX_CALLS + " calls of this worker are unanswered already"));
                return result;
            }
            // The channel comes first, because the peer may send through shared memory before its answer is here.
            channel = core.channels.addConnection(id, InetSockets.text(address));
            channel.markDialled();
            worker.dialling.put(channel, this);
            worker.row.addHandlers(1);
            var _ = result.whenComplete((_, _) -> abandoned = true);
            var _ = answer.whenComplete((_, _) -> core.progress.post(this::finish));
            ask();
            return result;
        } finally {
            core.lock.exit();
        }
    }

    private void ask() {
        byte[] question = ConnectionHello.question(id, worker.address());
        try {
            Handshake.prepare();
            socket = InetSockets.open(address);
        } catch (IOException | FloeException e) {
            answer.completeExceptionally(e);
            return;
        }
        Handshake handshake = new Handshake(socket, secret, () -> abandoned);
        handshake.applyOptions(core.variables());
        Threads.startDaemon("floe-tcp-dial", () -> {
            try {
                answer.complete(handshake.ask(address, question, deadline, deadline));
            } catch (Handshake.Failure | RuntimeException | Error e) {
                answer.completeExceptionally(e);
            }
        });
    }

    /** Runs in a poll, once the handshake is over. */
    private void finish() {
        // A peer that has accepted and closed already still counts as reached, since its messages can be received.
        if (channel == null || !worker.dialling.containsKey(channel)) return;
        try {
            if (answer.isCompletedExceptionally()) throw explain(answer.exceptionNow());
            ConnectionManager manager = ConnectionHello.bind(core, channel, peerIn(answer.resultNow()));
            if (manager != null) manager.deliver(id, socket);
            else Libc.close(socket);
        } catch (FloeException e) {
            fail(explain(e));
            return;
        }
        worker.dialling.remove(channel);
        worker.row.addHandlers(-1);
        PeerEndpoint endpoint = worker.endpoints.of(channel);
        endpoint.remoteAddress = address;
        core.operations.callUserLater(() -> {
            if (!result.complete(endpoint)) endpoint.close();
        });
    }

    void failAsClosed() {
        fail(failure(RequestException.Kind.CLOSED, "its worker was closed"));
    }

    private void fail(RequestException cause) {
        if (channel == null || worker.dialling.remove(channel) == null) return;
        abandoned = true;
        worker.row.addHandlers(-1);
        channel.end(RequestException.Kind.CLOSED, String.valueOf(cause.getMessage()));
        int own = socket;
        // The handshake's thread may still be using the socket.
        var _ = answer.whenComplete((_, _) -> {
            if (own >= 0) Libc.close(own);
        });
        core.operations.callUserLater(() -> result.completeExceptionally(cause));
    }

    private WorkerAddress peerIn(byte[] reply) {
        byte[] rest = Arrays.copyOfRange(reply, Math.min(1, reply.length), reply.length);
        if (reply.length > 0 && reply[0] == ConnectionHello.ACCEPTED) return WorkerAddress.decode(rest);
        throw failure(
                RequestException.Kind.REJECTED,
                "rejected: " + Text.printable(new String(rest, StandardCharsets.UTF_8)));
    }

    private RequestException explain(Throwable cause) {
        if (cause instanceof RequestException explained) return explained;
        if (cause instanceof Handshake.Failure refusal && refusal.problem() == Handshake.Problem.STRANGER) {
            return failure(RequestException.Kind.REJECTED, cause.getMessage() + ". Check the address and the secret.");
        }
        return failure(
                deadline.hasPassed() ? RequestException.Kind.TIMEOUT : RequestException.Kind.PEER_FAILED,
                String.valueOf(cause.getMessage()));
    }

    private RequestException failure(RequestException.Kind kind, String reason) {
        return new RequestException(kind, -1, "cannot connect to " + InetSockets.text(address) + ": " + reason);
    }
}
