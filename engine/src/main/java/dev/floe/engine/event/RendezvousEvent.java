package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.PeerEvent;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** The receiver's half of a rendezvous. */
@Name("dev.floe.Rendezvous")
@Label("Rendezvous")
@Description("A matched message's data moved, from the receiver's answer to the last byte")
@Enabled(false)
public final class RendezvousEvent extends PeerEvent {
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
