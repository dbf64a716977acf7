package dev.floe.probes.simulation;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.SteppedWait;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.RankGroup;
import dev.floe.testing.Await;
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
    final int workerId;
    final ArrayDeque<Call> script = new ArrayDeque<>();
    final List<Region> regions = new ArrayList<>();
    final List<List<Active>> activeMessages = new ArrayList<>();
    Phase phase = Phase.RUNNING;
    Call awaited;
    boolean hasHandled;

    private final List<Call> started = new ArrayList<>();
    private final List<Call> pending = new ArrayList<>();
    private final SteppedWait stall;
    private final Dice dice;
    private final int impatience;
    private final int fickleness;

    Node(Simulation run, LocalWorker worker, Core core) {
        super(worker);
        this.run = run;
        this.worker = worker;
        workerId = core.id();
        stall = new SteppedWait(core);
        dice = run.dice;
        impatience = dice.oneOf(0, 10, 50);
        fickleness = dice.oneOf(0, 0, 8);
        for (int peer = 0; peer < size(); peer++) activeMessages.add(new ArrayList<>());
        worker.onMessage(Active.ID, message -> {
            run.guarded(() -> run.node(message.replyEndpoint().id())
                    .activeMessages
                    .get(rank())
                    .get(message.header().get(ValueLayout.JAVA_INT, 0))
                    .handle(message));
            run.maybeThrow();
        });
    }

    void takeTurn() {
        if (phase != Phase.RUNNING) return;
        if (awaited == null) {
            run.note(rank(), script.size(), pending.size());
            act();
        } else {
            boolean idle = worker.progress() == 0;
            if (isPending(awaited)) stall.note((Operation) awaited.request, idle);
        }
        for (Call call : List.copyOf(pending)) {
            if (!isPending(call)) end(call);
        }
    }

    private static boolean isPending(Call call) {
        return call.request instanceof Operation operation && operation.isPending();
    }

    private void act() {
        if (dice.percent(20)) probeAnySource();
        else if (dice.percent(fickleness)) changeMind();
        else if (!pending.isEmpty() && (script.isEmpty() || dice.percent(impatience))) awaited = dice.oneOf(pending);
        else if (!script.isEmpty()) start(script.remove());
        else if (dice.percent(20)) leave();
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
        try {
            call.request = call.start();
        } catch (RequestException e) {
            call.require(call.givenUp && e.kind() == call.ending, "may not throw: " + e.getMessage());
            run.noteEnd(rank(), e.kind());
        }
        if (call.request == null) return;
        started.add(call);
        pending.add(call);
    }

    private void changeMind() {
        if (!regions.isEmpty() && dice.percent(30)) dice.oneOf(regions).close();
        Call call = pending.isEmpty() ? null : dice.oneOf(pending);
        if (call == null || !call.mayBeGivenUp()) return;
        if (dice.percent(50)) {
            call.givenUp = call.request.cancel();
            call.checkCancel(call.givenUp);
        } else {
            abandon(call);
        }
    }

    /** What an interrupt does to a request. */
    private void abandon(Call call) {
        call.givenUp = true;
        ((Operation) call.request).abandon();
        pending.remove(call);
        run.model.forget(call);
    }

    private void end(Call call) {
        pending.remove(call);
        run.model.forget(call);
        RequestException.Kind failure = null;
        try {
            call.checkSuccess(call.request.await());
            call.require(!call.givenUp, "succeeded after its cancel");
        } catch (RequestException e) {
            failure = e.kind();
            boolean allowed = call.givenUp ? failure == call.ending : call.mayFail(failure);
            call.require(allowed, "may not fail as " + failure + ": " + e.getMessage());
        }
        run.noteEnd(rank(), failure);
        if (call.equals(awaited)) {
            awaited = null;
            stall.end();
            run.why.noteRelease(call, failure == null);
        }
    }

    private void leave() {
        checkUnexpected();
        phase = Phase.CLOSING;
        regions.forEach(Region::close);
        worker.close(Await.DEADLINE);
        phase = Phase.CLOSED;
    }

    boolean hasSeenEndOf(int peer) {
        return Why.rows(EndpointSchema.TABLE, workerId).stream()
                .anyMatch(row -> row.integer(EndpointSchema.PEER) == peer
                        && !row.text(EndpointSchema.STATE).equals("open"));
    }

    private void checkUnexpected() {
        long listed = Why.rows(QueueSchema.TABLE, workerId).stream()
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
        int rows = Why.rows(QueueSchema.TABLE, workerId).size()
                - run.model.unexpectedAt(rank()).size();
        Model.require(rows == pending.size(), "rank " + rank() + " lists " + rows + " requests of " + pending.size());
    }

    /** Closes a rank that is stuck or dead. Leaks are strict, so the close throws if it finds one. */
    void dispose() {
        stall.end();
        phase = Phase.CLOSING;
        for (Call call : List.copyOf(pending)) abandon(call);
        regions.forEach(Region::close);
        worker.close(Duration.ofSeconds(10));
    }
}
