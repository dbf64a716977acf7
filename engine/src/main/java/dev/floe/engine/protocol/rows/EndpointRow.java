package dev.floe.engine.protocol.rows;

import static dev.floe.engine.schema.EndpointSchema.CAUSE;
import static dev.floe.engine.schema.EndpointSchema.LABEL;
import static dev.floe.engine.schema.EndpointSchema.PEER;
import static dev.floe.engine.schema.EndpointSchema.REJECTED;
import static dev.floe.engine.schema.EndpointSchema.STATE;
import static dev.floe.engine.schema.EndpointSchema.TRANSPORT;
import static dev.floe.engine.schema.EndpointSchema.WORKER;

import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.EndpointSchema.State;
import dev.floe.engine.state.Table;

/** A peer's row in the state file. It appears when the first frame goes to or comes from the peer. */
public final class EndpointRow {
    private static final Table TABLE = new Table(EndpointSchema.TABLE, 4096);

    private EndpointRow() {}

    public static long add(int worker, int peer, String label, int connection) {
        long row = TABLE.begin();
        EndpointSchema.CONNECTION.set(row, connection);
        WORKER.set(row, worker);
        PEER.set(row, peer);
        LABEL.set(row, label);
        Table.publish(row);
        return row;
    }

    public static void setTransport(long row, String transport, String rejected) {
        Table.edit(row);
        TRANSPORT.set(row, transport);
        REJECTED.set(row, rejected);
        Table.publish(row);
    }

    public static void setState(long row, State state, String cause) {
        Table.edit(row);
        STATE.set(row, state);
        CAUSE.set(row, cause);
        Table.publish(row);
    }

    public static void free(long row) {
        TABLE.free(row);
    }

    /** Keeps the time at which the count of sent frames was last seen to grow. */
    public static void noteTimeOfSends(long row) {
        long sent = EndpointSchema.FRAMES_SENT.get(row);
        if (sent == EndpointSchema.FRAMES_SENT_THEN.get(row)) return;
        Table.edit(row);
        EndpointSchema.SENT_AT.set(row, Clock.coarseMillis());
        EndpointSchema.FRAMES_SENT_THEN.set(row, sent);
        Table.publish(row);
    }
}
