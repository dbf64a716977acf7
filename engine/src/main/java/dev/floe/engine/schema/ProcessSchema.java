package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.ENGINE;
import static dev.floe.engine.schema.Writer.MONITOR;
import static dev.floe.engine.schema.Writer.TOOLS;

/** The one row that says whose state this is. */
public final class ProcessSchema {
    /** How far the process's job has come. A process that uses workers without a job stays {@code STANDALONE}. */
    public enum Stage {
        STANDALONE,
        JOINING,
        JOINED,
        CLOSING,
        CLOSED
    }

    public static final TableSchema TABLE = new TableSchema("process");
    public static final NumberColumn PID = TABLE.number("pid", ENGINE, MONITOR);
    public static final NumberColumn START_TICKS = TABLE.number("startTicks", ENGINE, MONITOR);
    public static final TextColumn BOOT_ID = TABLE.text("bootId", 48, ENGINE, MONITOR);
    public static final TextColumn PID_NAMESPACE = TABLE.text("pidNamespace", 32, ENGINE, MONITOR);
    public static final TextColumn HOST = TABLE.text("host", 128, ENGINE, MONITOR);
    public static final TextColumn PROGRAM = TABLE.text("program", 256, ENGINE, MONITOR);
    public static final TextColumn JAVA_HOME = TABLE.text("javaHome", 256, ENGINE);
    public static final TextColumn JAVA_VERSION = TABLE.text("javaVersion", 32, ENGINE);
    public static final NumberColumn STARTED_AT = TABLE.number("startedAt", ENGINE, MONITOR);
    public static final TextColumn JOB = TABLE.text("job", 256, ENGINE, MONITOR);
    public static final TextColumn JOB_ID = TABLE.text("jobId", 128, ENGINE, MONITOR);
    public static final NumberColumn RANK = TABLE.number("rank", ENGINE, MONITOR);
    public static final NumberColumn SIZE = TABLE.number("size", ENGINE, MONITOR);
    public static final ChoiceColumn<Stage> STAGE = TABLE.choice("stage", Stage.class, ENGINE, MONITOR);
    public static final NumberColumn FROZEN = TABLE.number("frozen", ENGINE, MONITOR);
    /** Who wrote this state. The engine's files do not say. */
    public static final ChoiceColumn<Writer> WRITER = TABLE.choice("writer", Writer.class, MONITOR, TOOLS);
    /** The MPI library, such as {@code Open MPI v5.0.11}. */
    public static final TextColumn LIBRARY = TABLE.text("library", 96, MONITOR, TOOLS);
    /** The id of the Slurm job that the process belongs to. */
    public static final TextColumn BATCH_JOB = TABLE.text("batchJob", 32, MONITOR, TOOLS);
    /** When the process last ran. */
    public static final NumberColumn CHECKED_AT = TABLE.number("checkedAt", MONITOR);
    /** How often the monitor has looked at its threads, which it does every 10 ms. */
    public static final NumberColumn SAMPLES = TABLE.number("samples", MONITOR);
    /** How often it found one of them inside MPI. */
    public static final NumberColumn SAMPLES_INSIDE = TABLE.number("samplesInside", MONITOR);
    /** The processor time of all its threads, less what they have spent blocked in stalled calls. */
    public static final NumberColumn WORK_MILLIS = TABLE.number("workMillis", MONITOR);
    /** 1 once a message or a collective may have passed without being counted. */
    public static final NumberColumn UNCOUNTED = TABLE.number("uncounted", MONITOR);
    /** One more than the status that it gave to {@code exit}; 0 if it has not called that. */
    public static final NumberColumn EXITED = TABLE.number("exited", MONITOR);

    /** The step of the Slurm job. */
    public static final TextColumn BATCH_STEP = TABLE.toolText("batchStep");
    /** The launchers above the process, such as {@code hydra_pmi_proxy-12 mpiexec-11}. One rank of a host has it. */
    public static final TextColumn LAUNCHERS = TABLE.toolText("launchers");
    /** The command line of a process that is not watched. */
    public static final TextColumn COMMAND = TABLE.toolText("command");
    /** Where a debugger found the main thread of a process that is not watched. */
    public static final TextColumn LOCATION = TABLE.toolText("location");
    /** 1 for a process without a state file that is shown only when it is named. */
    public static final NumberColumn UNLISTED = TABLE.number("unlisted", TOOLS);

    private ProcessSchema() {}
}
