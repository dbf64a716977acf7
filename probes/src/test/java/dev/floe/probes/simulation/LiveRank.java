package dev.floe.probes.simulation;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Party;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One rank's program in a {@link LiveRun}. Every rank draws the same numbers, and so knows what the others do. */
final class LiveRank {
    private static final int MAX_BYTES = 70_001;

    private final LiveRun run;
    private final Ranks.Rank rank;
    private final Party party;
    private final Dice dice;
    private final Object usersLock = new Object();
    private final AtomicInteger callbacksDue = new AtomicInteger();
    private final Queue<RequestException> failures = new ConcurrentLinkedQueue<>();

    private record Message(int from, int to, long tag, MemorySegment data) {}

    private record Receive(MemorySegment buffer, CompletableFuture<Status> status) {}

    LiveRank(LiveRun run, Ranks.Rank rank) {
        this.run = run;
        this.rank = rank;
        party = new Party(rank, rank.worker());
        dice = new Dice(~run.seed);
    }

    void play() {
        if (rank.rank() == 0 && !run.clients.isEmpty()) admitClients();
        for (int rounds = 1 + dice.below(5); rounds > 0; rounds--) {
            switch (dice.below(6)) {
                case 0 -> reduce(rank);
                case 1 -> broadcast();
                case 2 -> split();
                default -> exchange();
            }
            // The next round's messages must not meet this one's wildcards.
            rank.barrier();
        }
        if (rank.rank() == 0) run.clients.forEach(client -> client.serve(party));
        awaitCallbacks();
    }

    private void admitClients() {
        Worker worker = rank.worker();
        worker.onMessage(
                LiveClient.HELLO,
                message -> run.clients
                        .get((int) Party.numberIn(message.header()))
                        .atServer
                        .complete(message.replyEndpoint()));
        worker.onMessage(LiveClient.ECHO, message -> endBadly(LiveClient.echo(message), _ -> {}));
        Listener listener =
                worker.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), LiveRun.SECRET, caller -> {
                    caller.accept();
                    misbehave();
                });
        run.clients.forEach(client -> client.start(listener.address()));
    }

    /** Ends a request with a callback that blocks and throws. */
    private void endBadly(Request request, Consumer<Status> result) {
        callbacksDue.incrementAndGet();
        request.whenDone((status, failure) -> {
            if (failure != null) failures.add(failure);
            result.accept(status);
            callbacksDue.decrementAndGet();
            misbehave();
        });
    }

    private void misbehave() {
        synchronized (usersLock) {
            run.count("callbacks that blocked and threw");
        }
        throw new StackOverflowError("the simulation says so");
    }

    private void awaitCallbacks() {
        party.driveUntil(() -> callbacksDue.get() == 0);
        if (!failures.isEmpty()) throw failures.remove();
    }

    private void reduce(Group group) {
        long[] values = new long[dice.oneOf(1, 100, 9000)];
        Arrays.setAll(values, i -> (long) i * (group.rank() + 1));
        group.allreduce(MemorySegment.ofArray(values), Reduction.sum(ValueLayout.JAVA_LONG));
        long factor = (long) group.size() * (group.size() + 1) / 2;
        for (int i = 0; i < values.length; i++) Model.require(values[i] == i * factor, "a sum is wrong");
        run.count("collectives");
    }

    private void broadcast() {
        int root = dice.below(run.size);
        MemorySegment data = LiveRun.data(dice);
        MemorySegment buffer = rank.allocate(data.byteSize());
        if (rank.rank() == root) buffer.copyFrom(data);
        rank.broadcast(root, buffer);
        LiveRun.requireBytes(buffer, data, "a broadcast");
        run.count("collectives");
    }

    private void split() {
        try (Group group = rank.split(rank.rank() % (1 + dice.below(2)), -rank.rank())) {
            reduce(group);
        }
    }

    private void exchange() {
        List<Message> all = new ArrayList<>();
        for (int left = dice.oneOf(2, 10, 60); left > 0; left--)
            all.add(new Message(
                    dice.below(run.size), dice.below(run.size), dice.below(LiveRun.TAGS), LiveRun.data(dice)));
        boolean anySource = dice.percent(40);
        boolean anyTag = dice.percent(40);
        boolean callsBack = dice.percent(50);
        List<Request> sends = new ArrayList<>();
        for (Message message : all) {
            if (message.from != rank.rank()) continue;
            // A callback may be waiting for this lock.
            synchronized (usersLock) {
                sends.add(rank.isend(message.to, message.tag, message.data));
            }
        }
        List<Message> expected = new ArrayList<>(all);
        expected.removeIf(message -> message.to != rank.rank());
        List<Receive> receives = new ArrayList<>();
        // The last first, so that the others must wait as unexpected messages or with their senders.
        for (Message message : expected.reversed())
            receives.add(receive(
                    anySource ? Messenger.ANY_SOURCE : message.from,
                    anyTag ? Messenger.ANY_TAG : message.tag,
                    callsBack));
        sends.forEach(Request::await);
        awaitCallbacks();
        for (Receive receive : receives) check(receive, expected, anyTag);
    }

    private Receive receive(int source, long tag, boolean callsBack) {
        Receive receive = new Receive(Party.blank(MAX_BYTES, true), new CompletableFuture<>());
        if (callsBack) endBadly(rank.ireceive(source, tag, receive.buffer), receive.status::complete);
        else receive.status.complete(rank.receive(source, tag, receive.buffer));
        return receive;
    }

    /** The receive must have got its sender's oldest message that it matches. */
    private void check(Receive receive, List<Message> left, boolean anyTag) {
        Status status = receive.status.join();
        Message oldest = left.stream()
                .filter(message -> message.from == status.source() && (anyTag || message.tag == status.tag()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no rank sent " + status));
        left.remove(oldest);
        Model.require(oldest.tag == status.tag(), "a message overtook another");
        LiveRun.requireBytes(receive.buffer.asSlice(0, status.length()), oldest.data, "a message");
        run.count("messages between ranks");
    }
}
