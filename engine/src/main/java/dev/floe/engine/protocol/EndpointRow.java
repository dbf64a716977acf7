package dev.floe.engine.protocol;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.state.ChoiceColumn;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TextColumn;

/** A peer's row in the state file. It appears when the first frame goes to or comes from the peer. */
final class EndpointRow {
    enum State {
        OPEN,
        /** This side closed the endpoint, its worker or its job. */
        CLOSED,
        PEER_CLOSED,
        FAILED;

        static State after(RequestException.Kind kind) {
            return switch (kind) {
                case CLOSED -> CLOSED;
                case PEER_CLOSED -> PEER_CLOSED;
                default -> FAILED;
            };
        }
    }

    private static final Table TABLE = new Table("endpoints", 4096);
    // Equal counts on both sides prove that no frame is on the way.
    static final NumberColumn FRAMES_SENT = TABLE.number("framesSent");
    static final NumberColumn FRAMES_RECEIVED = TABLE.number("framesReceived");
    // Sends that the peer's budget for unexpected messages held back, and sends that found the link full.
    static final NumberColumn HELD_BACK = TABLE.number("heldBack");
    static final NumberColumn LINK_FULL = TABLE.number("linkFull");
    // Rendezvous whose data the receiver copied straight from the sender's buffer.
    static final NumberColumn SINGLE_COPIES_SENT = TABLE.number("singleCopiesSent");
    static final NumberColumn SINGLE_COPIES_RECEIVED = TABLE.number("singleCopiesReceived");
    private static final NumberColumn WORKER = TABLE.number("worker");
    private static final NumberColumn PEER = TABLE.number("peer");
    private static final ChoiceColumn<State> STATE = TABLE.choice("state", State.class);
    private static final TextColumn LABEL = TABLE.text("label", 96);
    private static final TextColumn TRANSPORT = TABLE.text("transport", 32);
    private static final TextColumn CAUSE = TABLE.text("cause", 320);
    // One line per transport that lost: its name, a colon, a space and the reason.
    private static final TextColumn REJECTED = TABLE.text("rejected", 512);

    private EndpointRow() {}

    static long add(int worker, int peer, String label) {
        long row = TABLE.begin();
        WORKER.set(row, worker);
        PEER.set(row, peer);
        LABEL.set(row, label);
        Table.publish(row);
        return row;
    }

    static void setTransport(long row, String transport, String rejected) {
        Table.edit(row);
        TRANSPORT.set(row, transport);
        REJECTED.set(row, rejected);
        Table.publish(row);
    }

    static void setState(long row, State state, String cause) {
        Table.edit(row);
        STATE.set(row, state);
        CAUSE.set(row, cause);
        Table.publish(row);
    }

    static void free(long row) {
        TABLE.free(row);
    }
}
