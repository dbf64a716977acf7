package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;

/** A process's faults, with their reports. */
public final class FaultSchema {
    /** What went wrong. */
    public enum Kind {
        /** A broken invariant, or a guard's finding. */
        VIOLATION,
        /** An exception that nothing caught. Its frames are gone. */
        UNCAUGHT,
        /** An exception of the class given to {@code --freeze-on}, where it arose. */
        THROWN,
        REQUEST,
        WAIT,
        /** A signal or an abort. The JVM's own error log holds the frames. */
        NATIVE
    }

    public static final TableSchema TABLE = new TableSchema("faults");
    public static final NumberColumn NUMBER = TABLE.number("number", ENGINE);
    public static final ChoiceColumn<Kind> KIND = TABLE.choice("kind", Kind.class, ENGINE);
    public static final NumberColumn AT = TABLE.number("at", ENGINE);
    public static final TextColumn THREAD = TABLE.text("thread", 128, ENGINE);
    public static final TextColumn CAUSE = TABLE.text("cause", 1024, ENGINE);
    public static final TextColumn FRAME = TABLE.text("frame", 512, ENGINE);
    public static final TextColumn REPORT = TABLE.text("report", 22 * 1024, ENGINE);

    private FaultSchema() {}
}
