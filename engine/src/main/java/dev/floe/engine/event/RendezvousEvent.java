package dev.floe.engine.event;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** The receiver's half of a rendezvous. */
@Name("dev.floe.Rendezvous")
@Label("Rendezvous")
@Description("A matched message's data moved, from the receiver's answer to the last byte")
@Category({"Floe", "Messages"})
@StackTrace(false)
@Enabled(false)
public final class RendezvousEvent extends Event {
    @Label("Peer")
    @Description("The other side's rank, a number past the ranks for an endpoint, or -1")
    int peer;

    @Label("Service")
    String service = "";

    @Label("Tag")
    @Description("The tag, an active message's handler, or a remote access's offset")
    long tag;

    @Label("Size")
    @DataAmount
    long bytes;

    public void set(int peer, String service, long tag, long bytes) {
        this.peer = peer;
        this.service = service;
        this.tag = tag;
        this.bytes = bytes;
    }
}
