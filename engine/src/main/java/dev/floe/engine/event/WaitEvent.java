package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.ServiceEvent;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;

/** A finished wait. One object may time many. */
@Name("dev.floe.Wait")
@Label("Wait")
@Description("A thread waited for a request")
@Category({"Floe", "Waits"})
@StackTrace(true)
@Threshold("10 ms")
public final class WaitEvent extends ServiceEvent {
    @Label("Operation")
    String operation = "";

    @Label("Outbound")
    boolean outbound;

    @Label("Step")
    @Description(
            "Where the request spent most of the wait: unmatched, offered, held-back, link-full, transferring or awaiting-reply")
    String step = "";

    @Label("Context")
    @Description("The group's context; odd within a collective")
    int context;

    @Label("Tag")
    @Description("The tag, an active message's handler, or a remote access's offset")
    long tag;

    @Label("Size")
    @DataAmount
    long bytes;

    public void setOperation(String operation, String service, boolean outbound, String step) {
        this.operation = operation;
        this.service = service;
        this.outbound = outbound;
        this.step = step;
    }

    public void setMessage(int peer, int connection, int context, long tag, long bytes) {
        this.peer = peer;
        this.connection = connection;
        this.context = context;
        this.tag = tag;
        this.bytes = bytes;
    }
}
