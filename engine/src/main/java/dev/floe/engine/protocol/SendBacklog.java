package dev.floe.engine.protocol;

/** The sends to one peer that are not done, which decide whether its endpoint is writable. Callers hold the worker's lock. */
public final class SendBacklog {
    // About what a pending request and its row take, so that empty messages count too.
    private static final int COST_PER_SEND = 320;
    // A payload may claim any size, and the sum must not overflow.
    private static final long MAX_COST = 1L << 40;

    private final long watermark;
    private long bytes;
    private boolean full;
    private Runnable onRoom = () -> {};

    SendBacklog(long watermark) {
        this.watermark = watermark;
    }

    public boolean isFull() {
        return full;
    }

    /** Runs an action each time that it stops being full. That may be in the middle of a protocol's work. */
    public void onRoom(Runnable action) {
        onRoom = action;
    }

    /** Counts a send until it is done, unless it is counted already. */
    public void add(Operation send) {
        if (send.backlogCost != 0) return;
        send.backlogCost = Math.min(send.length, MAX_COST) + COST_PER_SEND;
        bytes += send.backlogCost;
        if (bytes >= watermark) full = true;
    }

    void remove(Operation send) {
        bytes -= send.backlogCost;
        send.backlogCost = 0;
        // Room for many sends, so that a sender is not woken for each.
        if (full && bytes <= watermark / 2) {
            full = false;
            onRoom.run();
        }
    }
}
