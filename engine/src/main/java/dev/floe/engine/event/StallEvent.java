package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.PeerEvent;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** A wait that goes on, and so may never become a {@link WaitEvent}. */
@Name("dev.floe.Stall")
@Label("Stall")
@Description("A wait has lasted for worker_stall_time, and goes on")
@Category({"Floe", "Waits"})
@StackTrace(true)
public final class StallEvent extends PeerEvent {
    @Label("Operation")
    String operation = "";

    @Label("Waited")
    @Timespan(Timespan.MILLISECONDS)
    long waited;

    public static void emit(String operation, int peer, long waited) {
        StallEvent event = new StallEvent();
        event.operation = operation;
        event.peer = peer;
        event.waited = waited;
        event.commit();
    }
}
