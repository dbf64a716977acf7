package dev.floe.engine.protocol;

import dev.floe.engine.os.Clock;
import dev.floe.engine.state.ChoiceColumn;
import dev.floe.engine.state.NumberColumn;
import dev.floe.engine.state.RowCache;
import dev.floe.engine.state.StateVariables;
import dev.floe.engine.state.Table;

/** The state file's list of pending requests and unexpected messages. */
public final class QueueRows implements AutoCloseable {
    /** Which queue a row is in. */
    public enum Kind {
        POSTED,
        UNEXPECTED,
        SENDING
    }

    /** What a row waits for. */
    public enum Step {
        /** A receive waits for its message, or a message for its receive. */
        UNMATCHED,
        /** The link to the peer is full or not yet connected. */
        LINK_FULL,
        /** The peer has too many unexpected bytes from this rank, so the send waits for its receive. */
        HELD_BACK,
        /** A large or synchronous message waits for its receive; the data is still with the sender. */
        OFFERED,
        /** It has matched, and its data is on the way. */
        TRANSFERRING,
        /** It waits for the peer's answer. */
        AWAITING_REPLY
    }

    private static final Table TABLE =
            new Table("queues", StateVariables.QUEUE_ROWS.get().intValue());
    private static final NumberColumn WORKER = TABLE.number("worker");
    private static final ChoiceColumn<Kind> KIND = TABLE.choice("kind", Kind.class);
    private static final ChoiceColumn<Service> SERVICE = TABLE.choice("service", Service.class);
    private static final ChoiceColumn<Step> STEP = TABLE.choice("step", Step.class);
    private static final NumberColumn CONTEXT = TABLE.number("context");
    private static final NumberColumn PEER = TABLE.number("peer");
    private static final NumberColumn TAG = TABLE.number("tag");
    private static final NumberColumn MASK = TABLE.number("mask");
    private static final NumberColumn BYTES = TABLE.number("bytes");
    private static final NumberColumn SINCE = TABLE.number("since");
    private static final NumberColumn ID = TABLE.number("id");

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
