package dev.floe.engine.event;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;

/** The fields and settings that several events inherit. Unless an event says otherwise, it has no stack trace. */
final class SharedFields {
    private SharedFields() {}

    @Category({"Floe", "Lifecycle"})
    @StackTrace(false)
    abstract static class FloeEvent extends Event {}

    @Category({"Floe", "Counters"})
    @Period("1 s")
    abstract static class Statistics extends FloeEvent {}

    @Category({"Floe", "Messages"})
    abstract static class PeerEvent extends FloeEvent {
        @Label("Peer")
        @Description("The other side's rank, a number past the ranks for an endpoint, or -1")
        int peer;
    }

    @Category({"Floe", "Connections"})
    abstract static class EndpointEvent extends PeerEvent {
        @Label("Worker")
        int worker;

        final void commitFor(int workerId, int peerId) {
            worker = workerId;
            peer = peerId;
            commit();
        }
    }

    abstract static class ServiceEvent extends PeerEvent {
        @Label("Connection")
        @Description("0 between two ranks; else a number that both ends of the connection share")
        int connection;

        @Label("Service")
        String service = "";
    }

    abstract static class FlowEvent extends ServiceEvent {
        @Label("Protocol")
        String protocol = "";

        final void commitFor(Flow flow) {
            peer = flow.peer();
            connection = flow.connection();
            service = flow.service();
            protocol = flow.protocol();
            commit();
        }
    }
}
