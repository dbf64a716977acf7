package dev.floe.probes.simulation;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.os.Threads;
import dev.floe.testing.Await;
import dev.floe.testing.contract.Party;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A worker that connects to rank 0, has some messages echoed, sends tagged ones and a stream, and closes. */
final class LiveClient {
    static final int ECHO = 1;
    static final int HELLO = 2;

    private static final long ECHO_TAG = 100;

    /** Whether it has gone before rank 0 looks at its tagged messages and its stream. */
    private final boolean leavesEarly;

    final CompletableFuture<Endpoint> atServer = new CompletableFuture<>();
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private final LiveRun run;
    private final int number;
    private final boolean threadSafe;

    private final List<MemorySegment> echoes = new ArrayList<>();
    private final List<MemorySegment> messages = new ArrayList<>();
    private final MemorySegment streamed;

    LiveClient(LiveRun run, int number, Dice dice, boolean leavesEarly) {
        this.run = run;
        this.number = number;
        this.leavesEarly = leavesEarly;
        threadSafe = dice.percent(30);

        for (int left = dice.below(5); left > 0; left--) echoes.add(shortened(LiveRun.data(dice)));
        for (int left = dice.below(12); left > 0; left--)
            messages.add(leavesEarly ? shortened(LiveRun.data(dice)) : LiveRun.data(dice));
        streamed = LiveRun.data(dice);
    }

    // Short enough to be eager under every setting.
    private static MemorySegment shortened(MemorySegment data) {
        return data.asSlice(0, Math.min(data.byteSize(), 256));
    }

    /** The server's handler. Under a small budget its send is still pending when the next message comes. */
    static Request echo(ActiveMessage message) {
        return message.replyEndpoint().isend(ECHO_TAG, Payload.of(List.of(message.payload())));
    }

    void start(InetSocketAddress server) {
        Threads.startDaemon("client-" + number, () -> {
            try (Worker worker = Catalog.openWorker(threadSafe)) {
                talk(worker.connect(server, LiveRun.SECRET, Await.DEADLINE));
            } catch (RuntimeException | Error e) {
                ended.completeExceptionally(e);
            }
            ended.complete(true);
        });
    }

    private void talk(Endpoint server) {
        server.sendMessage(HELLO, Party.word(number), MemorySegment.NULL);
        for (MemorySegment data : echoes) server.sendMessage(ECHO, MemorySegment.NULL, data);
        for (MemorySegment data : echoes) {
            MemorySegment buffer = Party.blank(data.byteSize(), true);
            server.receive(ECHO_TAG, buffer);
            LiveRun.requireBytes(buffer, data, "an echo");
        }
        List<Request> sends = new ArrayList<>();
        for (MemorySegment data : messages) sends.add(server.isend(sends.size() % LiveRun.TAGS, data));
        sends.add(server.stream().iwrite(streamed));
        sends.forEach(Request::await);
    }

    /** What rank 0 does with it, once the job's own traffic is over. */
    void serve(Party server) {
        server.driveUntil(() -> ended.isDone() || (atServer.isDone() && !leavesEarly));
        if (ended.isDone()) ended.join();
        server.driveUntil(atServer::isDone);
        Endpoint client = atServer.join();
        for (int i = 0; i < messages.size(); i++) {
            MemorySegment buffer = Party.blank(messages.get(i).byteSize(), true);
            Status status = client.receive(Messenger.ANY_TAG, buffer);
            Model.require(
                    status.equals(new Status(client.id(), i % LiveRun.TAGS, buffer.byteSize())),
                    "a client's message is " + status);
            LiveRun.requireBytes(buffer, messages.get(i), "a client's message");
        }
        MemorySegment buffer = Party.blank(streamed.byteSize(), true);
        client.stream().readFully(buffer);
        LiveRun.requireBytes(buffer, streamed, "a client's stream");
        server.driveUntil(ended::isDone);
        ended.join();
        run.count(leavesEarly ? "clients served after they had gone" : "clients served");
    }
}
