package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;

/** Pending requests and unexpected messages. */
public final class QueueSchema {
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

    /** What a request does, as far as that decides who can complete it. */
    public enum Operation {
        /** It may complete without a receive, if the library buffers it. */
        SEND,
        SYNCHRONOUS_SEND,
        RECEIVE,
        /** It waits for a message, and leaves it there. */
        PROBE,
        COLLECTIVE,
        /** A receive that was asked to end, and may have taken a message or not. */
        CANCELLED
    }

    public static final TableSchema TABLE = new TableSchema("queues");
    public static final NumberColumn WORKER = TABLE.number("worker", ENGINE);
    public static final ChoiceColumn<Kind> KIND = TABLE.choice("kind", Kind.class, ENGINE, MONITOR);
    public static final ChoiceColumn<Service> SERVICE = TABLE.choice("service", Service.class, ENGINE);
    public static final ChoiceColumn<Step> STEP = TABLE.choice("step", Step.class, ENGINE);
    public static final NumberColumn CONTEXT = TABLE.number("context", ENGINE, MONITOR);
    public static final NumberColumn PEER = TABLE.number("peer", ENGINE, MONITOR);
    public static final NumberColumn TAG = TABLE.number("tag", ENGINE, MONITOR);
    public static final NumberColumn MASK = TABLE.number("mask", ENGINE, MONITOR);
    public static final NumberColumn BYTES = TABLE.number("bytes", ENGINE, MONITOR);
    public static final NumberColumn SINCE = TABLE.number("since", ENGINE, MONITOR);
    public static final NumberColumn ID = TABLE.number("id", ENGINE, MONITOR);
    public static final ChoiceColumn<Operation> OPERATION = TABLE.choice("operation", Operation.class, MONITOR);
    /** A send's number among those of its row in {@link EnvelopeSchema}, or a collective's in its group. */
    public static final NumberColumn ORDINAL = TABLE.number("ordinal", MONITOR);
    /** A collective's root as a rank of its group, or -1. */
    public static final NumberColumn ROOT = TABLE.number("root", MONITOR);
    /** The id of the last wait that included it. */
    public static final NumberColumn AWAITED_BY = TABLE.number("awaitedBy", MONITOR);
    /** The call that started it. */
    public static final NumberColumn SITE_ID = TABLE.number("siteId", MONITOR);

    private QueueSchema() {}
}
