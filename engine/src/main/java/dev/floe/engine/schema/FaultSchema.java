package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;
import static dev.floe.engine.schema.Writer.TOOLS;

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
        NATIVE,
        /** An MPI error whose handler ends the job. */
        MPI_ERROR,
        MPI_ABORT,
        /** A call of {@code Job.abort}. */
        ABORT
    }

    public static final TableSchema TABLE = new TableSchema("faults");
    public static final NumberColumn NUMBER = TABLE.number("number", ENGINE);
    public static final ChoiceColumn<Kind> KIND = TABLE.choice("kind", Kind.class, ENGINE, MONITOR);
    public static final NumberColumn AT = TABLE.number("at", ENGINE, MONITOR);
    public static final TextColumn THREAD = TABLE.text("thread", 128, ENGINE);

    /** The monitor writes only MPI's text for an error here. Tools fill in the rest of the description. */
    public static final TextColumn CAUSE = TABLE.text("cause", 1024, ENGINE, MONITOR);

    public static final TextColumn FRAME = TABLE.text("frame", 512, ENGINE);
    public static final TextColumn REPORT = TABLE.text("report", 22 * 1024, ENGINE);

    public static final NumberColumn SIGNAL = TABLE.number("signal", MONITOR);

    /** The signal's {@code si_code}, the error's class, or what {@code MPI_Abort} was given. */
    public static final NumberColumn CODE = TABLE.number("code", MONITOR);

    /** The address that faulted, or the pid that sent the signal. */
    public static final NumberColumn ADDRESS = TABLE.number("address", MONITOR);

    public static final NumberColumn STACK_POINTER = TABLE.number("stackPointer", MONITOR);
    public static final NumberColumn THREAD_ID = TABLE.number("threadId", MONITOR);
    public static final NumberColumn PTHREAD = TABLE.number("pthread", MONITOR);

    /** The address of {@code _PyRuntime}, or 0. */
    public static final NumberColumn PYTHON = TABLE.number("python", MONITOR);

    /** How long the freeze may last: 0 for no freeze, and -1 for no limit. */
    public static final NumberColumn FREEZE_MILLIS = TABLE.number("freezeMillis", MONITOR);

    /** 1 while a frozen process is being reported or debugged, or will go on by itself. */
    public static final NumberColumn ATTENDED = TABLE.number("attended", TOOLS);

    private FaultSchema() {}
}
