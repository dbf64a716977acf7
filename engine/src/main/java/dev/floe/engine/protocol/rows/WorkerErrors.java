package dev.floe.engine.protocol.rows;

import dev.floe.engine.event.Events;
import dev.floe.engine.event.LifecycleEvents;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;

/** Errors that the process lives through. */
public final class WorkerErrors {
    private WorkerErrors() {}

    /** Notes an error for tools and recordings. */
    public static void note(String kind, int peer, String message) {
        ErrorLog.record(kind, peer, message);
        if (Events.on) LifecycleEvents.failure(kind, peer, message);
    }

    /** Notes what a user's handler or callback threw. The worker carries on. */
    public static void reportUserFailure(String where, int peer, Throwable failure) {
        String message = where + " threw " + failure + origin(failure);
        note("handler", peer, message);
        Log.warnOnce(where + failure.getClass(), message + ". Repeats are counted in 'floe inspect errors'.", failure);
    }

    public static String origin(Throwable failure) {
        StackTraceElement[] frames = failure.getStackTrace();
        return frames.length == 0 ? "" : " at " + frames[0];
    }
}
