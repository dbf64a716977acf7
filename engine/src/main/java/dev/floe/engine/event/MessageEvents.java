package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.EndpointEvent;
import dev.floe.engine.event.SharedFields.FlowEvent;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.Throttle;

/** Events of messages and remote accesses. Call only while {@link Events#on}. */
public final class MessageEvents {
    private MessageEvents() {}

    public static void backPressure(int worker, int peer, String reason) {
        BackPressure event = new BackPressure();
        event.reason = reason;
        event.commitFor(worker, peer);
    }

    public static void sent(Flow flow, long sequence, long tag, long bytes) {
        if (Events.everyMessage) new Send().commitFor(flow, sequence, tag, bytes);
        if (Events.isSample(sequence)) new SendSample().commitFor(flow, sequence, tag, bytes);
    }

    public static void received(Flow flow, long sequence, long tag, long bytes) {
        if (Events.everyMessage) new Receive().commitFor(flow, sequence, tag, bytes);
        if (Events.isSample(sequence)) new ReceiveSample().commitFor(flow, sequence, tag, bytes);
    }

    public static void accessed(Flow flow, boolean initiator, long bytes) {
        RemoteAccess event = new RemoteAccess();
        event.initiator = initiator;
        event.bytes = bytes;
        event.commitFor(flow);
    }

    public static void traffic(
            Flow flow, long messagesSent, long bytesSent, long messagesReceived, long bytesReceived) {
        Traffic event = new Traffic();
        event.worker = flow.worker();
        event.messagesSent = messagesSent;
        event.bytesSent = bytesSent;
        event.messagesReceived = messagesReceived;
        event.bytesReceived = bytesReceived;
        event.commitFor(flow);
    }

    @Name("dev.floe.BackPressure")
    @Label("Back Pressure")
    @Description("A send had to wait for room on the link or at the receiver")
    @Category({"Floe", "Messages"})
    @Throttle("10/s")
    static final class BackPressure extends EndpointEvent {
        @Label("Reason")
        @Description("link-full or held-back")
        String reason = "";
    }

    /** What the events of one message have in common. */
    abstract static class Message extends FlowEvent {
        @Label("Sequence")
        @Description(
                "Counts from 1 for each direction, connection, service and protocol, and so pairs a send with its receive")
        long sequence;

        @Label("Tag")
        @Description("The tag, an active message's handler, or a remote access's offset")
        long tag;

        @Label("Size")
        @DataAmount
        long bytes;

        final void commitFor(Flow flow, long number, long messageTag, long size) {
            sequence = number;
            tag = messageTag;
            bytes = size;
            commitFor(flow);
        }
    }

    @Name("dev.floe.Send")
    @Label("Send")
    @Description("A message, or the offer of a rendezvous, was handed to the transport")
    @Enabled(false)
    static final class Send extends Message {}

    @Name("dev.floe.Receive")
    @Label("Receive")
    @Description("A message, or the offer of a rendezvous, was taken from the transport")
    @Enabled(false)
    static final class Receive extends Message {}

    @Name("dev.floe.SendSample")
    @Label("Send Sample")
    @Description("One of the first 16 sends to a peer by a protocol, or one in 4096 of the later ones")
    static final class SendSample extends Message {}

    @Name("dev.floe.ReceiveSample")
    @Label("Receive Sample")
    @Description("The arrival of a message whose send is sampled")
    static final class ReceiveSample extends Message {}

    @Name("dev.floe.RemoteAccess")
    @Label("Remote Access")
    @Description("A put, get or atomic operation was started, or served for a peer")
    @Enabled(false)
    static final class RemoteAccess extends FlowEvent {
        @Label("Initiator")
        boolean initiator;

        @Label("Size")
        @DataAmount
        long bytes;
    }

    @Name("dev.floe.Traffic")
    @Label("Traffic")
    @Description("The running totals of one protocol with one peer")
    @Category({"Floe", "Counters"})
    @Period("1 s")
    static final class Traffic extends FlowEvent {
        @Label("Worker")
        int worker;

        @Label("Messages Sent")
        long messagesSent;

        @Label("Sent")
        @DataAmount
        long bytesSent;

        @Label("Messages Received")
        long messagesReceived;

        @Label("Received")
        @DataAmount
        long bytesReceived;
    }
}
