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

    long add(Operation operation, Kind kind, Step step) {
        long row = rows.begin();
        WORKER.set(row, worker);
        KIND.set(row, kind);
        SERVICE.set(row, operation.service);
        STEP.set(row, step);
        CONTEXT.set(row, operation.context);
        PEER.set(row, operation.peer);
        TAG.set(row, operation.tag);
        MASK.set(row, operation.mask);
        BYTES.set(row, operation.length);
        SINCE.set(row, Clock.coarseMillis());
        ID.set(row, operation.id());
        Table.publish(row);
        return row;
    }

    static int step(long row) {
        return STEP.ordinal(row);
    }

    static void setStep(long row, Step step) {
        STEP.set(row, step);
    }

    void remove(long row) {
        rows.free(row);
    }

    @Override
    public void close() {
        rows.close();
    }
}
