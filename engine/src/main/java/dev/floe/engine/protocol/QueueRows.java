package dev.floe.engine.protocol;

import static dev.floe.engine.schema.QueueSchema.BYTES;
import static dev.floe.engine.schema.QueueSchema.CONTEXT;
import static dev.floe.engine.schema.QueueSchema.ID;
import static dev.floe.engine.schema.QueueSchema.KIND;
import static dev.floe.engine.schema.QueueSchema.MASK;
import static dev.floe.engine.schema.QueueSchema.PEER;
import static dev.floe.engine.schema.QueueSchema.SERVICE;
import static dev.floe.engine.schema.QueueSchema.SINCE;
import static dev.floe.engine.schema.QueueSchema.STEP;
import static dev.floe.engine.schema.QueueSchema.TAG;
import static dev.floe.engine.schema.QueueSchema.WORKER;

import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.QueueSchema.Kind;
import dev.floe.engine.schema.QueueSchema.Step;
import dev.floe.engine.schema.Service;
import dev.floe.engine.state.RowCache;
import dev.floe.engine.state.StateVariables;
import dev.floe.engine.state.Table;

/** The state file's list of pending requests and unexpected messages. */
public final class QueueRows implements AutoCloseable {
    private static final Table TABLE =
            new Table(QueueSchema.TABLE, StateVariables.QUEUE_ROWS.get().intValue());

    private final RowCache rows = new RowCache(TABLE);
    private final int worker;

    QueueRows(int worker) {
        this.worker = worker;
    }

    long add(Operation request, Kind kind, Step step) {
        long row = begin(request.id(), step, request.context, request.peer, request.tag, request.length);
        KIND.set(row, kind);
        SERVICE.set(row, request.service);
        MASK.set(row, request.mask);
        Table.publish(row);
        return row;
    }

    public long addUnexpected(long id, Step step, int context, int peer, long tag, long length) {
        long row = begin(id, step, context, peer, tag, length);
        KIND.set(row, Kind.UNEXPECTED);
        SERVICE.set(row, Service.TAG);
        MASK.set(row, -1);
        Table.publish(row);
        return row;
    }

    private long begin(long id, Step step, int context, int peer, long tag, long length) {
        long row = rows.begin();
        WORKER.set(row, worker);
        STEP.set(row, step);
        CONTEXT.set(row, context);
        PEER.set(row, peer);
        TAG.set(row, tag);
        BYTES.set(row, length);
        SINCE.set(row, Clock.coarseMillis());
        ID.set(row, id);
        return row;
    }

    /** When a request's row was added, or the given time if the table had no room for it. */
    long sinceOr(long row, long unknown) {
        return row == 0 || rows.isLeftOut(row) ? unknown : SINCE.get(row);
    }

    static void setStep(long row, Step step) {
        STEP.set(row, step);
    }

    public void remove(long row) {
        rows.free(row);
    }

    @Override
    public void close() {
        rows.close();
    }
}
