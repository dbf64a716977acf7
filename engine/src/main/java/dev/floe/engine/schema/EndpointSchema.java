package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;

import dev.floe.engine.api.RequestException;

/** The peers that a process has talked to. */
public final class EndpointSchema {
    public enum State {
        OPEN,
        /** This side closed the endpoint, its worker or its job. */
        CLOSED,
        PEER_CLOSED,
        FAILED;

        public static State after(RequestException.Kind kind) {
            return switch (kind) {
                case CLOSED -> CLOSED;
                case PEER_CLOSED -> PEER_CLOSED;
                default -> FAILED;
            };
        }
    }

    public static final TableSchema TABLE = new TableSchema("endpoints");
    /** Equal counts on both sides prove that no frame is on the way. */
    public static final NumberColumn FRAMES_SENT = TABLE.number("framesSent", ENGINE);

    public static final NumberColumn FRAMES_RECEIVED = TABLE.number("framesReceived", ENGINE);
    /** Sends that the peer's budget for unexpected messages held back, and sends that found the link full. */
    public static final NumberColumn HELD_BACK = TABLE.number("heldBack", ENGINE);

    public static final NumberColumn LINK_FULL = TABLE.number("linkFull", ENGINE);
    /** Rendezvous whose data the receiver copied straight from the sender's buffer. */
    public static final NumberColumn SINGLE_COPIES_SENT = TABLE.number("singleCopiesSent", ENGINE);

    public static final NumberColumn SINGLE_COPIES_RECEIVED = TABLE.number("singleCopiesReceived", ENGINE);
    public static final NumberColumn WORKER = TABLE.number("worker", ENGINE);
    public static final NumberColumn PEER = TABLE.number("peer", ENGINE, MONITOR);
    public static final ChoiceColumn<State> STATE = TABLE.choice("state", State.class, ENGINE, MONITOR);
    public static final TextColumn LABEL = TABLE.text("label", 96, ENGINE, MONITOR);
    public static final TextColumn TRANSPORT = TABLE.text("transport", 32, ENGINE);
    public static final TextColumn CAUSE = TABLE.text("cause", 320, ENGINE);
    /** One line per transport that lost: its name, a colon, a space and the reason. */
    public static final TextColumn REJECTED = TABLE.text("rejected", 512, ENGINE);
    /** What both ends of a connection by socket address call it; 0 for a rank. */
    public static final NumberColumn CONNECTION = TABLE.number("connection", ENGINE);

    /** 1 if this side made the connection, and so is likely the client. */
    public static final NumberColumn DIALLED = TABLE.number("dialled", ENGINE);

    /** About when this side last sent a frame over a connection that it has made; else 0. */
    public static final NumberColumn SENT_AT = TABLE.number("sentAt", ENGINE);

    /** What {@link #FRAMES_SENT} was then. While the two differ, a frame has been sent just now. */
    public static final NumberColumn FRAMES_SENT_THEN = TABLE.number("framesSentThen", ENGINE);

    /** The transport that the peer has chosen, where this side has chosen none yet. */
    public static final TextColumn INBOUND_TRANSPORT = TABLE.toolText("inboundTransport");

    private EndpointSchema() {}
}
