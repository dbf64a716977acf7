package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/**
 * Requests that have lasted for a second or hold up a stalled wait, and probes that keep failing. It says more of them than
 * {@link QueueSchema} can afford to, under the same names, and has room when that is full.
 */
public final class OldRequestSchema {
    /** Who will hear of the request's end. */
    public enum Holder {
        /** The program, which must await it. */
        PROGRAM,
        CALLBACK,
        FUTURE,
        /** There is no request: the program asks again and again. */
        PROBE
    }

    public static final TableSchema TABLE = new TableSchema("oldRequests");
    public static final NumberColumn WORKER = TABLE.number("worker", ENGINE);
    public static final NumberColumn ID = TABLE.number("id", ENGINE);
    public static final ChoiceColumn<QueueSchema.Kind> KIND = TABLE.choice("kind", QueueSchema.Kind.class, ENGINE);
    public static final ChoiceColumn<Service> SERVICE = TABLE.choice("service", Service.class, ENGINE);
    public static final ChoiceColumn<QueueSchema.Step> STEP = TABLE.choice("step", QueueSchema.Step.class, ENGINE);
    public static final NumberColumn CONTEXT = TABLE.number("context", ENGINE);
    public static final NumberColumn PEER = TABLE.number("peer", ENGINE);
    public static final NumberColumn TAG = TABLE.number("tag", ENGINE);
    public static final NumberColumn MASK = TABLE.number("mask", ENGINE);
    public static final NumberColumn BYTES = TABLE.number("bytes", ENGINE);

    /** It began no later than this. */
    public static final NumberColumn SINCE = TABLE.number("since", ENGINE);

    public static final ChoiceColumn<Holder> HOLDER = TABLE.choice("holder", Holder.class, ENGINE);

    /** 1 once it is done, until the program ends it. */
    public static final NumberColumn DONE = TABLE.number("done", ENGINE);

    /** When a probe last failed, or a test on a thread-safe worker; else 0. */
    public static final NumberColumn CHECKED_AT = TABLE.number("checkedAt", ENGINE);

    /** Where it was started, if it was among those sampled; else the class of its callback, or empty. */
    public static final TextColumn SITE = TABLE.text("site", 520, ENGINE);

    private OldRequestSchema() {}
}
