package dev.floe.engine.event;

import dev.floe.engine.event.SharedFields.EndpointEvent;
import dev.floe.engine.event.SharedFields.FloeEvent;
import dev.floe.engine.event.SharedFields.PeerEvent;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Throttle;

/** Events of components, variables, connections and faults. Call only while {@link Events#on}. */
public final class LifecycleEvents {
    private LifecycleEvents() {}

    public static void component(String framework, String name, String state, String reason) {
        Component event = new Component();
        event.framework = framework;
        event.name = name;
        event.state = state;
        event.reason = reason;
        event.commit();
    }

    public static void variable(String name, String before, String after, String source) {
        VariableChange event = new VariableChange();
        event.name = name;
        event.before = before;
        event.after = after;
        event.source = source;
        event.commit();
    }

    public static void connect(int worker, int peer, String transport, String rejected) {
        Connect event = new Connect();
        event.transport = transport;
        event.rejected = rejected;
        event.commitFor(worker, peer);
    }

    public static void disconnect(int worker, int peer, String kind, String reason) {
        Disconnect event = new Disconnect();
        event.kind = kind;
        event.reason = reason;
        event.commitFor(worker, peer);
    }

    public static void protocol(int worker, int peer, String service, String protocol, long minBytes, long maxBytes) {
        ProtocolChoice event = new ProtocolChoice();
        event.service = service;
        event.protocol = protocol;
        event.minBytes = minBytes;
        event.maxBytes = maxBytes;
        event.commitFor(worker, peer);
    }

    public static void failure(String kind, int peer, String message) {
        Failure event = new Failure();
        event.kind = kind;
        event.peer = peer;
        event.message = message;
        event.commit();
    }

    public static void fault(String kind, String cause) {
        Fault event = new Fault();
        event.kind = kind;
        event.cause = cause;
        event.commit();
    }

    public static void freeze(boolean frozen) {
        Freeze event = new Freeze();
        event.frozen = frozen;
        event.commit();
    }

    @Name("dev.floe.Component")
    @Label("Component")
    @Description("A component was registered, selected, rejected, opened or closed")
    static final class Component extends FloeEvent {
        @Label("Framework")
        String framework = "";

        @Label("Name")
        String name = "";

        @Label("State")
        String state = "";

        @Label("Reason")
        String reason = "";
    }

    @Name("dev.floe.VariableChange")
    @Label("Variable Change")
    @Description("A variable was set while the process ran")
    static final class VariableChange extends FloeEvent {
        @Label("Name")
        String name = "";

        @Label("Old Value")
        String before = "";

        @Label("New Value")
        String after = "";

        @Label("Source")
        String source = "";
    }

    @Name("dev.floe.Connect")
    @Label("Connect")
    @Description("A transport was chosen for a peer")
    static final class Connect extends EndpointEvent {
        @Label("Transport")
        @Description("Empty if none reaches the peer")
        String transport = "";

        @Label("Rejected Transports")
        String rejected = "";
    }

    @Name("dev.floe.Disconnect")
    @Label("Disconnect")
    @Description("A peer closed or failed, or this side closed")
    static final class Disconnect extends EndpointEvent {
        @Label("Kind")
        String kind = "";

        @Label("Reason")
        String reason = "";
    }

    @Name("dev.floe.ProtocolChoice")
    @Label("Protocol Choice")
    @Description("A protocol was chosen for a range of message sizes to a peer")
    static final class ProtocolChoice extends EndpointEvent {
        @Label("Service")
        String service = "";

        @Label("Protocol")
        String protocol = "";

        @Label("Smallest Message")
        @DataAmount
        long minBytes;

        @Label("Largest Message")
        @DataAmount
        long maxBytes;
    }

    @Name("dev.floe.Failure")
    @Label("Failure")
    @Description("An error that the process lived through: a failed request, a lost peer, a handler that threw")
    @Category({"Floe", "Faults"})
    @Throttle("100/s")
    static final class Failure extends PeerEvent {
        @Label("Kind")
        String kind = "";

        @Label("Message")
        String message = "";
    }

    @Name("dev.floe.Fault")
    @Label("Fault")
    @Description("A broken invariant, an uncaught exception, or another cause of a fault report")
    @Category({"Floe", "Faults"})
    @StackTrace(true)
    static final class Fault extends FloeEvent {
        @Label("Kind")
        String kind = "";

        @Label("Cause")
        String cause = "";
    }

    @Name("dev.floe.Freeze")
    @Label("Freeze")
    @Description("The process froze at a fault, or went on")
    @Category({"Floe", "Faults"})
    static final class Freeze extends FloeEvent {
        @Label("Frozen")
        boolean frozen;
    }
}
