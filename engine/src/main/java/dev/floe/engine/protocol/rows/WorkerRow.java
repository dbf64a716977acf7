package dev.floe.engine.protocol.rows;

import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.Table;

/** A worker's row in the state file. */
public final class WorkerRow {
    private static final Table TABLE = new Table(WorkerSchema.TABLE, 256);

    private final long row = TABLE.begin();
    private boolean published;

    public WorkerRow(int id) {
        WorkerSchema.ID.set(row, id);
    }

    /** Shows the row, once the worker has opened. */
    public void publish(boolean job, boolean threadSafe, String transports) {
        WorkerSchema.JOB.set(row, job ? 1 : 0);
        WorkerSchema.THREAD_SAFE.set(row, threadSafe ? 1 : 0);
        WorkerSchema.OPEN.set(row, 1);
        WorkerSchema.TRANSPORTS.set(row, transports);
        markDriven();
        Table.publish(row);
        published = true;
    }

    public void markDriven() {
        WorkerSchema.DRIVEN_AT.set(row, Clock.coarseMillis());
    }

    public void addHandlers(int change) {
        WorkerSchema.HANDLERS.add(row, change);
    }

    /** Safe on any thread. */
    public void addListeners(int change) {
        WorkerSchema.LISTENERS.addAtomically(row, change);
    }

    public void addCallbacks(int change) {
        WorkerSchema.CALLBACKS.add(row, change);
    }

    public void setDeadlines(int count) {
        WorkerSchema.DEADLINES.set(row, count);
    }

    public void setRunning(WorkerSchema.UserCode code) {
        WorkerSchema.RUNNING.set(row, code);
    }

    public boolean isRunningUserCode() {
        return WorkerSchema.RUNNING.ordinal(row) != WorkerSchema.UserCode.NONE.ordinal();
    }

    public void setHandlerId(int id) {
        WorkerSchema.HANDLER_ID.set(row, id);
    }

    public void setHandlerPeer(int peer) {
        WorkerSchema.HANDLER_PEER.set(row, peer);
    }

    public void markClosed() {
        WorkerSchema.OPEN.set(row, 0);
    }

    /** For a worker that has failed to open. Any other keeps its row as evidence. */
    public void freeUnlessPublished() {
        if (!published) free();
    }

    public void free() {
        TABLE.free(row);
    }
}
