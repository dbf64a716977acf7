package dev.floe.engine.worker;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.transport.WorkerAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** A call to a listener with no socket and no thread: the question and the answer of the handshake are handed over. */
public final class SteppedCall {
    private static final InetSocketAddress NOWHERE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

    private final LocalWorker client;
    private final Channel channel;
    private final ConnectionRequest call;

    /** The server decides in its next poll. The id is negative. */
    public SteppedCall(
            LocalWorker client, LocalWorker server, long id, Listener.Handler handler, BooleanSupplier hasGone) {
        this.client = client;
        channel = client.core.channels.addConnection(id, "the server");
        call = new ConnectionRequest(server, ConnectionHello.question(id, client.address()), NOWHERE);
        server.core.progress.post(() -> call.decide(handler, hasGone));
    }

    public boolean isAnswered() {
        return call.answer.isDone();
    }

    /** Does what {@code connect} does with the answer. */
    public Endpoint finish() {
        byte[] answer = call.answer.join();
        byte[] rest = Arrays.copyOfRange(answer, 1, answer.length);
        if (answer[0] != ConnectionHello.ACCEPTED) {
            String reason = new String(rest, StandardCharsets.UTF_8);
            channel.end(RequestException.Kind.CLOSED, reason);
            throw new RequestException(RequestException.Kind.REJECTED, -1, reason);
        }
        ConnectionHello.bind(client.core, channel, WorkerAddress.decode(rest));
        return client.endpoints.of(channel);
    }

    /** Ends the client's side with no goodbye, as its process's death would. */
    public void breakOff() {
        channel.end(RequestException.Kind.PEER_FAILED, "the client has died");
    }
}
