package dev.floe.engine.protocol.waiting;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.worker.WorkerCore;

/** What a blocking wait does between its polls, for a caller that polls many workers in one thread. */
public final class SteppedWait {
    private final StallDetector stall;

    public SteppedWait(WorkerCore core) {
        stall = new StallDetector(core.lock, core.wildcards);
    }

    public void note(Operation request, boolean idle) {
        stall.note(request, Deadline.NEVER, idle);
    }

    public void end() {
        stall.end();
    }
}
