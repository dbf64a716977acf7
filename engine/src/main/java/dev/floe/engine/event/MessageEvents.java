package dev.floe.engine.event;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Throttle;

/** Events of messages and remote accesses. Call only while {@link Events#on}. */
public final class MessageEvents {
    private MessageEvents() {}

    public static void backPressure(int worker, int peer, String reason) {
        BackPressure event = new BackPressure();
        event.worker = worker;
        event.peer = peer;
        event.reason = reason;
        event.commit();
    }

    public static void sent(Flow flow, long sequence, long tag, long bytes) {
        if (Events.everyMessage) {
            Send event = new Send();
            event.describe(flow, sequence, tag, bytes);
            event.commit();
        }
        if (Events.isSample(sequence)) {
            SendSample event = new SendSample();
            event.describe(flow, sequence, tag, bytes);
            event.commit();
        }
    }

    public static void received(Flow flow, long sequence, long tag, long bytes) {
        if (Events.everyMessage) {
            Receive event = new Receive();
            event.describe(flow, sequence, tag, bytes);
            event.commit();
        }
        if (Events.isSample(sequence)) {
            ReceiveSample event = new ReceiveSample();
            event.describe(flow, sequence, tag, bytes);
            event.commit();
        }
    }

    public static void accessed(Flow flow, boolean initiator, long bytes) {
        RemoteAccess event = new RemoteAccess();
        event.peer = flow.peer();
        event.connection = flow.connection();
        event.service = flow.service();
        event.protocol = flow.protocol();
        event.initiator = initiator;
        event.bytes = bytes;
        event.commit();
    }

    public static void traffic(
            Flow flow, long messagesSent, long bytesSent, long messagesReceived, long bytesReceived) {
        Traffic event = new Traffic();
        event.worker = flow.worker();
        event.peer = flow.peer();
        event.connection = flow.connection();
        event.service = flow.service();
        event.protocol = flow.protocol();
        event.messagesSent = messagesSent;
        event.bytesSent = bytesSent;
        event.messagesReceived = messagesReceived;
        event.bytesReceived = bytesReceived;
        event.commit();
    }

    @Name("dev.floe.BackPressure")
    @Label("Back Pressure")
    @Description("A send had to wait for room on the link or at the receiver")
    @Category({"Floe", "Messages"})
    @StackTrace(false)
    @Throttle("10/s")
    static final class BackPressure extends Event {
        @Label("Worker")
        int worker;

        @Label("Peer")
        @Description("The other side's rank, a number past the ranks for an endpoint, or -1")
        int peer;

        @Label("Reason")
        @Description("link-full or held-back")
        String reason = "";
    }

    /** What the events of one message have in common. */
    abstract static class Message extends Event {
        @Label("Peer")
        @Description("The other side's rank, a number past the ranks for an endpoint, or -1")
        int peer;

        @Label("Connection")
        @Description("0 between two ranks; else a number that both ends of the connection share")
        int connection;

        @Label("Service")
        String service = "";

        @Label("Protocol")
        String protocol = "";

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

        final void describe(Flow flow, long number, long messageTag, long size) {
            peer = flow.peer();
            connection = flow.connection();
            service = flow.service();
            protocol = flow.protocol();
            sequence = number;
            tag = messageTag;
            bytes = size;
        }
    }

    @Name("dev.floe.Send")
    @Label("Send")
    @Description("A message, or the offer of a rendezvous, was handed to the transport")
    @Category({"Floe", "Messages"})
    @StackTrace(false)
    @Enabled(false)
    static final class Send extends Message {}

    @Name("dev.floe.Receive")
    @Label("Receive")
    @Description("A message, or the offer of a rendezvous, was taken from the transport")
    @Category({"Floe", "Messages"})
    @StackTrace(false)
    @Enabled(false)
    static final class Receive extends Message {}

    @Name("dev.floe.SendSample")
    @Label("Send Sample")
    @Description("One of the first 16 sends to a peer by a protocol, or one in 4096 of the later ones")
    @Category({"Floe", "Messages"})
    @StackTrace(false)
    static final class SendSample extends Message {}

    @Name("dev.floe.ReceiveSample")
    @Label("Receive Sample")
    @Description("The arrival of a message whose send is sampled")
    @Category({"Floe", "Messages"})
    @StackTrace(false)
    static final class ReceiveSample extends Message {}

    @Name("dev.floe.RemoteAccess")
    @Label("Remote Access")
    @Description("A put, get or atomic operation was started, or served for a peer")
    @Category({"Floe", "Messages"})
    @StackTrace(false)
    @Enabled(false)
    static final class RemoteAccess extends Event {
        @Label("Peer")
        @Description("The other side's rank, a number past the ranks for an endpoint, or -1")
        int peer;

        @Label("Connection")
        @Description("0 between two ranks; else a number that both ends of the connection share")
        int connection;

        @Label("Service")
        String service = "";

        @Label("Protocol")
        String protocol = "";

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
    @StackTrace(false)
    @Period("1 s")
    static final class Traffic extends Event {
        @Label("Worker")
        int worker;

        @Label("Peer")
        @Description("The other side's rank, a number past the ranks for an endpoint, or -1")
        int peer;

        @Label("Connection")
        @Description("0 between two ranks; else a number that both ends of the connection share")
        int connection;

        @Label("Service")
        String service = "";

        @Label("Protocol")
        String protocol = "";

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
