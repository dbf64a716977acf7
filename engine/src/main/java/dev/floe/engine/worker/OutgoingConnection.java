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
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** One call to a listener. The handshake has a thread of its own, so the worker goes on serving its other peers. */
final class OutgoingConnection {
    private final LocalWorker worker;
    private final WorkerCore core;
    private final InetSocketAddress address;
    private final Deadline deadline;
    private final CompletableFuture<byte[]> answer = new CompletableFuture<>();
    private volatile boolean abandoned;

    OutgoingConnection(LocalWorker worker, InetSocketAddress address, Duration timeout) {
        this.worker = worker;
        this.address = address;
        core = worker.core;
        deadline = Deadline.after(timeout);
    }

    Endpoint connect(byte[] secret) {
        long id = ByteBuffer.wrap(Platform.randomBytes(Long.BYTES)).getLong() | Long.MIN_VALUE;
        // The channel comes first, because the peer may send through shared memory before its answer is here.
        Channel channel;
        core.lock.enterOpen();
        try {
            core.progress.requireOutsideHandler();
            channel = core.channels.addConnection(id, InetSockets.text(address));
            channel.markDialled();
        } finally {
            core.lock.exit();
        }
        int socket = -1;
        try {
            Handshake.prepare();
            socket = InetSockets.open(address);
            WorkerAddress peer = peerIn(ask(socket, id, secret));
            ConnectionManager manager = core.lock.locked(() -> ConnectionHello.bind(core, channel, peer));
            if (manager != null) {
                manager.deliver(id, socket);
                socket = -1;
            }
            return core.lock.locked(() -> worker.endpoints.of(channel));
        } catch (IOException | FloeException e) {
            RequestException failure = explain(e);
            core.lock.runLocked(() -> channel.end(RequestException.Kind.CLOSED, String.valueOf(failure.getMessage())));
            throw failure;
        } finally {
            if (socket >= 0) Libc.close(socket);
        }
    }

    private byte[] ask(int socket, long id, byte[] secret) throws IOException {
        byte[] question = ConnectionHello.question(id, worker.address());
        Thread thread = Threads.startDaemon("floe-tcp-dial", () -> {
            try {
                answer.complete(
                        new Handshake(socket, secret, () -> abandoned).ask(address, question, deadline, deadline));
            } catch (Handshake.Failure | RuntimeException | Error e) {
                answer.completeExceptionally(e);
            }
        });
        core.waiter.until(answer::isDone, Deadline.NEVER);
        abandoned = true;
        Threads.join(thread);
        if (!answer.isCompletedExceptionally()) return answer.join();
        throw answer.exceptionNow() instanceof IOException failure ? failure : new IOException(answer.exceptionNow());
    }

    private WorkerAddress peerIn(byte[] reply) {
        byte[] rest = Arrays.copyOfRange(reply, Math.min(1, reply.length), reply.length);
        if (reply.length > 0 && reply[0] == ConnectionHello.ACCEPTED) return WorkerAddress.decode(rest);
        throw failure(
                RequestException.Kind.REJECTED,
                "rejected: " + Text.printable(new String(rest, StandardCharsets.UTF_8)));
    }

    private RequestException explain(Exception cause) {
        if (cause instanceof RequestException explained) return explained;
        if (cause instanceof Handshake.Failure failure && failure.problem() == Handshake.Problem.STRANGER) {
            return failure(RequestException.Kind.REJECTED, cause.getMessage() + ". Check the address and the secret.");
        }
        if (Thread.currentThread().isInterrupted())
            return failure(RequestException.Kind.INTERRUPTED, "the thread was interrupted");
        return failure(
                deadline.hasPassed() ? RequestException.Kind.TIMEOUT : RequestException.Kind.PEER_FAILED,
                String.valueOf(cause.getMessage()));
    }

    private RequestException failure(RequestException.Kind kind, String reason) {
        return new RequestException(kind, -1, "cannot connect to " + InetSockets.text(address) + ": " + reason);
    }
}
