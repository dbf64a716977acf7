package dev.floe.probes.simulation;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.collective.SteppedCollectives;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.SteppedPoll;
import dev.floe.engine.protocol.waiting.SteppedWait;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.RankGroup;
import dev.floe.engine.worker.WorkerCore;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One rank: a real worker, and a program that takes one step in each of its turns. */
final class Node extends RankGroup {
    enum Phase {
        RUNNING,
        CLOSING,
        CLOSED,
        DEAD
    }

    final Simulation run;
    final LocalWorker worker;
    final WorkerCore core;
    final int workerId;
    final ArrayDeque<Call> script = new ArrayDeque<>();
    final List<Region> regions = new ArrayList<>();
    final List<List<Active>> activeMessages = new ArrayList<>();
    Phase phase = Phase.RUNNING;
    Call awaited;
    boolean hasLeftCollectives;

    /** Whether it has taken a turn under a {@link Shortage}. */
    boolean starved;

    private final List<Call> started = new ArrayList<>();
    private final List<Call> pending = new ArrayList<>();
    private final ArrayDeque<Call> laterReactions = new ArrayDeque<>();
    private final SteppedWait stall;
    private final Dice dice;
    private final int impatience;
    private final int fickleness;
    private SteppedCollectives collectives;
    private boolean inTurn;
    private boolean polling;
    private boolean starting;

    Node(Simulation run, LocalWorker worker, WorkerCore core) {
        super(worker);
        this.run = run;
        this.worker = worker;
        this.core = core;
        workerId = core.id;
        stall = new SteppedWait(core);
        dice = run.dice;
        impatience = dice.oneOf(0, 10, 50);
        fickleness = dice.oneOf(0, 0, 8);
        for (int peer = 0; peer < size(); peer++) activeMessages.add(new ArrayList<>());
    }

    void handleActiveMessages() {
        worker.onMessage(Active.ID, message -> {
            run.guarded(() -> run.node(message.replyEndpoint().id())
                    .activeMessages
                    .get(rank())
                    .get(message.header().get(ValueLayout.JAVA_INT, 0))
                    .handle(message));
            misbehave();
        });
    }

    SteppedCollectives collectives() {
        if (collectives == null) {
            collectives = new SteppedCollectives(
                    this, run.bandwidthThreshold, (request, end) -> ((Collective) awaited).await(request, end));
        }
        return collectives;
    }

    /** A thread-safe worker's own thread is never started: its polls are steps here too. */
    void takeTurn() {
        if (phase != Phase.RUNNING || inTurn) return;
        inTurn = true;
        if (awaited != null || (worker.isThreadSafe() && dice.percent(60))) {
            polling = true;
            boolean idle = SteppedPoll.run(core) == 0;
            polling = false;
            run.observe(rank());
            if (awaited != null && !isPolling() && awaited.isPending()) stall.note((Operation) awaited.request, idle);
        }
        step();
        inTurn = false;
    }

    /** Whether its program waits for a callback or a future, by polling if the worker needs that. */
    boolean isPolling() {
        return awaited instanceof CalledBack;
    }

    /** Starts a call from inside a handler, a callback or a listener. */
    void react(String from, Call call) {
        if (phase != Phase.RUNNING) return;
        run.count("sends from " + from + (awaited == null ? "" : " during a wait"));
        run.note(rank(), -2, pending.size());
        // A send may poll before it takes its place in the order, and the model cannot see whether it has.
        if (starting) laterReactions.add(call);
        else run.guarded(() -> start(call));
    }

    private void step() {
        run.observe(rank());
        boolean waited = awaited != null;
        endFinished();
        if (waited) return;
        run.note(rank(), script.size(), pending.size());
        act();
        run.observe(rank());
        endFinished();
    }

    private void endFinished() {
        for (int i = 0; i < pending.size(); i++) {
            if (!pending.get(i).isPending()) end(pending.get(i--));
        }
    }

    /** Ends a handler or callback badly, now and then. */
    void misbehave() {
        block();
        run.maybeThrow();
    }

    void requireUnlocked() {
        int holds = core.lock.unlockForUser();
        core.lock.relock(holds);
        run.guarded(() -> Model.require(holds == 0, "user code runs under the lock of rank " + rank()));
    }

    /**
     * Lets user code block, now and then. The other ranks go on meanwhile, and so does the program of a thread-safe
     * rank, as on another thread.
     */
    void block() {
        requireUnlocked();
        if (phase != Phase.RUNNING || !inTurn) return;
        run.maybeBlock(() -> {
            if (polling && worker.isThreadSafe() && !(awaited instanceof Collective)) step();
        });
    }

    private void act() {
        if (dice.percent(20)) probeAnySource();
        else if (dice.percent(fickleness)) changeMind();
        else if (!pending.isEmpty() && (script.isEmpty() || dice.percent(impatience))) awaited = dice.oneOf(pending);
        else if (!script.isEmpty()) start(script.remove());
        else if (dice.percent(20) && run.mayLeave(this)) leave();
    }

    private void probeAnySource() {
        long tag = dice.below(3) - 1L;
        Optional<Status> found = tryProbe(ANY_SOURCE, tag);
        Optional<Status> expected = run.model.unexpectedAt(rank()).stream()
                .filter(message -> tag == ANY_TAG || message.tag == tag)
                .findFirst()
                .map(Tagged.Send::status);
        Model.require(found.equals(expected), "a probe found " + found + " rather than " + expected);
    }

    private void start(Call call) {
        if (call.causesReaction) run.maybeDawdle();
        starting = true;
        try {
            call.request = call.start();
        } catch (RequestException e) {
            call.require(call.givenUp && e.kind() == call.ending, "may not throw: " + e.getMessage());
            run.noteEnd(rank(), e.kind());
        }
        starting = false;
        if (call.request != null) {
            started.add(call);
            pending.add(call);
            if (call.blocks) awaited = call;
        }
        if (!laterReactions.isEmpty()) start(laterReactions.remove());
    }

    private void changeMind() {
        if (!regions.isEmpty() && dice.percent(30)) dice.oneOf(regions).close();
        Call call = pending.isEmpty() ? null : dice.oneOf(pending);
        if (call == null || !call.mayBeGivenUp() || !((Operation) call.request).isPending()) return;
        // Nobody abandons a request whose payload may be running.
        if (polling || dice.percent(50)) {
            call.givenUp = call.request.cancel();
            call.checkCancel(call.givenUp);
            // It may end only later, when its payload has returned.
            if (call.givenUp) run.model.forget(call);
        } else {
            abandon(call);
        }
    }

    private void abandon(Call call) {
        call.givenUp = true;
        call.abandon();
        pending.remove(call);
        run.model.forget(call);
    }

    private void end(Call call) {
        pending.remove(call);
        run.model.forget(call);
        RequestException.Kind failure = null;
        try {
            call.checkSuccess(call.end());
            call.require(!call.givenUp, "succeeded after its cancel");
        } catch (RequestException e) {
            failure = e.kind();
            boolean allowed = call.givenUp ? failure == call.ending : call.mayFail(failure);
            call.require(allowed, "may not fail as " + failure + ": " + e.getMessage());
        }
        run.noteEnd(rank(), failure);
        if (call.equals(awaited)) {
            awaited = null;
            noteRelease(call, failure == null);
        }
    }

    void noteRelease(Call call, boolean succeeded) {
        stall.end();
        run.why.noteRelease(call, succeeded);
    }

    private void leave() {
        checkUnexpected();
        phase = Phase.CLOSING;
        shutDown();
        phase = Phase.CLOSED;
    }

    private void shutDown() {
        regions.forEach(Region::close);
        if (collectives != null) collectives.close();
        run.observe(rank());
        // What the close would wait for the clock and its thread to do.
        if (rank() == 0 && run.hasClients() && !core.lock.isClosed()) run.tickUntilSettled(() -> SteppedPoll.run(core));
        while (worker.isThreadSafe() && !core.lock.isClosed() && SteppedPoll.run(core) > 0) run.observe(rank());
        run.observe(rank());
        worker.close(Duration.ofSeconds(10));
        run.observe(rank());
    }

    boolean hasPendingWildcard() {
        return pending.stream().anyMatch(call -> call.peer == ANY_SOURCE);
    }

    private List<RowImage> modelledRows() {
        return Why.rows(QueueSchema.TABLE, workerId).stream()
                .filter(row -> row.integer(QueueSchema.CONTEXT) == 0 && row.integer(QueueSchema.PEER) < size())
                .toList();
    }

    private void checkUnexpected() {
        long listed = modelledRows().stream()
                .filter(row -> row.text(QueueSchema.KIND).equals("unexpected"))
                .count();
        int expected = run.model.unexpectedAt(rank()).size();
        Model.require(
                listed == expected, "rank " + rank() + " keeps " + listed + " unexpected messages of " + expected);
    }

    /** Checks what is left when nothing moves any more. */
    void checkAtRest() {
        if (phase == Phase.DEAD) return;
        for (Call call : pending) call.require(call.mayBlock(), "hangs");
        started.forEach(Call::checkAfterwards);
        if (phase != Phase.RUNNING) return;
        checkUnexpected();
        int rows = modelledRows().size() - run.model.unexpectedAt(rank()).size();
        int requests = (int)
                pending.stream().filter(call -> !(call instanceof Collective)).count();
        Model.require(rows == requests, "rank " + rank() + " lists " + rows + " requests of " + requests);
    }

    /** Closes a rank that is stuck or dead. Where leaks are strict, the close throws if it finds one. */
    void dispose() {
        stall.end();
        phase = Phase.CLOSING;
        for (Call call : List.copyOf(pending)) abandon(call);
        shutDown();
    }
}
