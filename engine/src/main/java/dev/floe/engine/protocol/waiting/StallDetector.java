package dev.floe.engine.protocol.waiting;

import dev.floe.engine.event.Events;
import dev.floe.engine.event.StallEvent;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.os.Clock;
import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.protocol.RequestChain;
import dev.floe.engine.protocol.WorkerLock;

/** Watches one wait, and makes it visible to tools once it has lasted. */
final class StallDetector {
    private final WorkerLock lock;
    private final WildcardReceives wildcards;
    private final Operations operations;
    private long since;
    private long lastNoted;
    private long row;
    private long shownId;
    private long recordedAt;
    private boolean busy;

    StallDetector(WorkerLock lock, WildcardReceives wildcards) {
        operations = wildcards.operations();
        this.lock = lock;
        this.wildcards = wildcards;
    }

    /** Called between the polls of a wait that is past its spin. It acts once a tick. */
    void note(Operation request, Deadline deadline, boolean idle) {
        long id = request.queue instanceof RequestChain ? awaitedInChain(request) : request.id();
        if (!show(id, deadline, idle)) return;
        long waited = lastNoted - since;
        // Again and again, so that a recording of a job that hangs already shows the wait.
        if (Events.on && lastNoted - recordedAt >= 1000) {
            recordedAt = lastNoted;
            StallEvent.emit(request.describe(), request.peer, waited);
        }
        lock.enter();
        try {
            operations.old.listAwaited(request, Clock.coarseMillis() - waited);
        } finally {
            lock.exit();
        }
        if (!deadline.isEndless()) return;
        Faults.stalled(waited * 1_000_000, request.describe());
        lock.enter();
        try {
            if (request.channel == null && request.isPending()) wildcards.failIfNobodyCanSend(request);
        } finally {
            lock.exit();
        }
    }

    private long awaitedInChain(Operation request) {
        lock.enter();
        try {
            return RequestChain.shownFor(request).id();
        } finally {
            lock.exit();
        }
    }

    /** Keeps the wait's row, and tells whether this is a new tick of a wait that has stalled. */
    boolean show(long requestId, Deadline deadline, boolean idle) {
        if (requestId != shownId) end();
        shownId = requestId;
        long now = Clock.elapsedMillis();
        if (since == 0) since = now;
        busy |= !idle;
        if (now == lastNoted) return false;
        lastNoted = now;
        if (now - since < operations.variables.get(ProtocolVariables.STALL_TIME).toMillis()) return false;
        if (row == 0)
            row = WaitRow.add(
                    operations.workerId, requestId, Clock.coarseMillis() - (now - since), !deadline.isEndless());
        else if (!busy) WaitRow.check(row);
        busy = false;
        return true;
    }

    void end() {
        since = 0;
        recordedAt = 0;
        if (row != 0) WaitRow.free(row);
        row = 0;
    }
}
