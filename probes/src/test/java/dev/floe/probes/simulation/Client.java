package dev.floe.probes.simulation;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.transport.shm.ShmTransport;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.SteppedCall;
import dev.floe.testing.Await;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A worker that calls rank 0's listener, sends messages with the job's tags and a stream over real shared memory, and
 * then closes or dies. Rank 0 serves it from callbacks: at once, later, or when it has long gone.
 */
final class Client {
    private static final int TURNS_TO_CONNECT = 12;

    /** What the server's listener starts when this client calls. */
    final List<Call> reactions = new ArrayList<>();

    private final Simulation run;
    private final Dice dice;
    private final Node server;
    private final int number;
    private final LocalWorker worker;
    private final List<MemorySegment> messages = new ArrayList<>();
    private final MemorySegment streamed;
    private final int mortality;
    private final int starvation;
    // Both are by message, with the stream last.
    private final List<Request> sends = new ArrayList<>();
    private final BitSet sent = new BitSet();
    private final Map<Integer, RequestException> lostAtServer = new TreeMap<>();
    private int turnsBeforeCall;
    private int turnsBeforeService;
    private int turnsSinceAnswer;
    private SteppedCall call;
    private Endpoint atServer;
    private boolean refused;
    private boolean starved;
    private boolean ended;
    private boolean served;
    private int receivesDue;

    Client(Simulation run, int number) {
        this.run = run;
        this.number = number;
        dice = run.dice;
        server = run.node(0);
        worker = new LocalWorker(LocalWorker.Place.ALONE, false, List.of(ShmTransport.PROVIDER));
        worker.start(new byte[][] {worker.address()});
        for (int left = dice.below(12); left > 0; left--) messages.add(data(dice.oneOf(0, 8, 8, 200, 2049, 20_000)));
        streamed = data(1 + dice.below(5000));
        mortality = dice.oneOf(0, 0, 20);
        starvation = dice.oneOf(0, 40);
        turnsBeforeCall = dice.below(dice.oneOf(10, 10, 200));
        turnsBeforeService = dice.oneOf(0, 5, 40);
    }

    private MemorySegment data(int length) {
        return Call.BYTES.asSlice(dice.below(1 << 20), length);
    }

    void takeTurn() {
        if (atServer != null && !served && server.phase == Node.Phase.RUNNING) approachService();
        if (ended || (call != null && call.isAnswered())) turnsSinceAnswer++;
        if (ended) return;
        if (server.phase == Node.Phase.DEAD || (sends.isEmpty() && server.phase != Node.Phase.RUNNING)) {
            die();
        } else if (call == null) {
            note();
            if (turnsBeforeCall == 0 && !reactions.isEmpty()) run.maybeDawdle();
            if (turnsBeforeCall-- == 0)
                call = new SteppedCall(worker, server.worker, -1L - number, this::decide, this::hasGone);
        } else if (dice.percent(mortality)) {
            run.count("clients that died");
            die();
        } else if (run.shortage != null && isConnecting() && dice.percent(starvation)) {
            starved = true;
            run.starve(this::talk);
        } else {
            talk();
        }
    }

    /** Whether either side may still need a descriptor or a ring for it. */
    boolean isConnecting() {
        return call != null && turnsSinceAnswer < TURNS_TO_CONNECT;
    }

    boolean needsListener() {
        return call == null ? !ended : !call.isAnswered();
    }

    boolean isOver() {
        return ended && (atServer == null || (served && receivesDue == 0));
    }

    private void note() {
        run.note(-1, number, sent.cardinality());
    }

    private boolean hasGone() {
        return ended || server.phase != Node.Phase.RUNNING;
    }

    private void decide(Listener.Caller caller) {
        note();
        refused = dice.percent(10);
        if (!refused) atServer = caller.accept();
        reactions.forEach(reaction -> server.react("a listener", reaction));
        server.misbehave();
    }

    private void talk() {
        if (!call.isAnswered()) return;
        if (sends.isEmpty()) {
            begin();
        } else if (worker.progress() > 0) {
            note();
        }
        for (int i = 0; i < sends.size(); i++) {
            Request send = sends.get(i);
            if (send != null && !(send instanceof Operation operation && operation.isPending())) endSend(i);
        }
        if (!ended && sends.stream().allMatch(Objects::isNull)) close();
    }

    private void begin() {
        note();
        try {
            Endpoint toServer = call.finish();
            for (MemorySegment data : messages) sends.add(toServer.isend(sends.size() % 3, data));
            sends.add(toServer.stream().iwrite(streamed));
        } catch (RequestException e) {
            boolean overBudget = run.keepsNoDepartedClients && e.getMessage().contains("departed_budget");
            require(refused || overBudget, "was turned away: " + e.getMessage());
            run.count(refused ? "clients that a handler refused" : "clients refused for the budget");
        }
    }

    private void endSend(int index) {
        note();
        try {
            sends.set(index, null).await();
            sent.set(index);
        } catch (RequestException e) {
            boolean named = starved && run.shortage.isNamedBy(e);
            if (named) run.count("requests failed for " + run.shortage);
            require(named || server.starved || hasGone(), "may not fail: " + e.getMessage());
        }
    }

    void die() {
        if (ended) return;
        if (call != null) call.breakOff();
        for (Request send : sends) {
            if (send != null) send.whenDone((_, _) -> {});
        }
        close();
    }

    private void close() {
        note();
        ended = true;
        worker.close(Await.DEADLINE);
    }

    private void approachService() {
        note();
        if (turnsBeforeService-- > 0) return;
        served = true;
        // The rank's program may be in a wait, so this starts in a poll, as a handler would.
        server.core.progress.post(() -> {
            int holds = server.core.lock.unlockForUser();
            run.guarded(this::serve);
            server.core.lock.relock(holds);
        });
    }

    private void serve() {
        if (server.phase != Node.Phase.RUNNING) return;
        run.count(atServer.isOpen() ? "clients served" : "clients served after they had gone");
        for (int i = 0; i < messages.size(); i++) {
            int index = i;
            MemorySegment buffer = run.blank(messages.get(i).byteSize());
            expect(index, atServer.ireceive(Messenger.ANY_TAG, buffer), status -> {
                require(status.equals(new Status(atServer.id(), index % 3, buffer.byteSize())), "sent no " + status);
                require(buffer.mismatch(messages.get(index)) < 0, "has wrong bytes in a message");
            });
        }
        readStream(run.blank(streamed.byteSize()), 0);
    }

    private void readStream(MemorySegment buffer, long done) {
        expect(messages.size(), atServer.stream().iread(buffer.asSlice(done)), status -> {
            long total = done + status.length();
            require(buffer.asSlice(0, total).mismatch(streamed.asSlice(0, total)) < 0, "has wrong bytes in its stream");
            if (total == streamed.byteSize() || server.phase != Node.Phase.RUNNING) return;
            if (status.length() > 0) readStream(buffer, total);
            else
                lostAtServer.put(
                        messages.size(), new RequestException(RequestException.Kind.PEER_CLOSED, -1, "it ended"));
        });
    }

    private void expect(int index, Request receive, Consumer<Status> check) {
        receivesDue++;
        receive.whenDone((status, failure) -> {
            note();
            receivesDue--;
            if (failure == null) run.guarded(() -> check.accept(status));
            else if (server.phase == Node.Phase.RUNNING) lostAtServer.put(index, failure);
            server.misbehave();
        });
    }

    /** What a client was told is sent must arrive, unless the server is told what it is short of. */
    void checkAtRest() {
        require(ended, "hangs");
        require(receivesDue == 0 || server.phase != Node.Phase.RUNNING, "is still waited for");
        lostAtServer.forEach((index, failure) -> {
            boolean named = server.starved && run.shortage.isNamedBy(failure);
            if (named) run.count("requests failed for " + run.shortage);
            require(named || starved || !sent.get(index), "lost message " + index + ": " + failure.getMessage());
        });
    }

    private void require(boolean holds, String complaint) {
        if (!holds) throw new AssertionError("client " + number + " " + complaint);
    }
}
