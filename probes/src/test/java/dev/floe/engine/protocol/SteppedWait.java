package dev.floe.engine.protocol;

import dev.floe.engine.os.Deadline;

/** What a blocking wait does between its polls, for a caller that polls many workers in one thread. */
public final class SteppedWait {
    private final StallDetector stall;

    public SteppedWait(Core core) {
        stall = new StallDetector(core);
    }

    public void note(Operation request, boolean idle) {
        stall.note(request, Deadline.NEVER, idle);
    }

    public void end() {
        stall.end();
    }
}
