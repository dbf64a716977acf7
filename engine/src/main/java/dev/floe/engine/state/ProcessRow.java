package dev.floe.engine.state;

import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;

/** The one row that says whose state file this is. */
public final class ProcessRow {
    /** How far the process's job has come. A process that uses workers without a job stays {@code STANDALONE}. */
    public enum Stage {
        STANDALONE,
        JOINING,
        JOINED,
        CLOSING,
        CLOSED
    }

    private static final Table TABLE = new Table("process", 1);
    private static final NumberColumn PID = TABLE.number("pid");
    private static final NumberColumn START_TICKS = TABLE.number("startTicks");
    private static final TextColumn BOOT_ID = TABLE.text("bootId", 48);
    private static final TextColumn PID_NAMESPACE = TABLE.text("pidNamespace", 32);
    private static final TextColumn HOST = TABLE.text("host", 128);
    private static final TextColumn PROGRAM = TABLE.text("program", 256);
    private static final TextColumn JAVA_HOME = TABLE.text("javaHome", 256);
    private static final TextColumn JAVA_VERSION = TABLE.text("javaVersion", 32);
    private static final NumberColumn STARTED_AT = TABLE.number("startedAt");
    private static final TextColumn JOB = TABLE.text("job", 256);
    private static final TextColumn JOB_ID = TABLE.text("jobId", 128);
    private static final NumberColumn RANK = TABLE.number("rank");
    private static final NumberColumn SIZE = TABLE.number("size");
    private static final ChoiceColumn<Stage> STAGE = TABLE.choice("stage", Stage.class);
    private static final NumberColumn FROZEN = TABLE.number("frozen");

    private static volatile long row;

    private ProcessRow() {}

    static void createIn(StateFile file) {
        TABLE.attachTo(file);
        ProcessIdentity self = ProcessIdentity.self();
        String program = System.getProperty("sun.java.command", "java").split(" ", 2)[0];
        row = TABLE.begin();
        PID.set(row, self.pid());
        START_TICKS.set(row, self.startTicks());
        BOOT_ID.set(row, self.bootId());
        PID_NAMESPACE.set(row, self.pidNamespace());
        HOST.set(row, Platform.hostName());
        PROGRAM.set(row, program);
        JAVA_HOME.set(row, System.getProperty("java.home"));
        JAVA_VERSION.set(row, System.getProperty("java.version"));
        STARTED_AT.set(row, System.currentTimeMillis());
        JOB.set(row, shortName(program));
        JOB_ID.set(row, file.path().getFileName().toString().replace(FloeDirectory.STATE_SUFFIX, ""));
        SIZE.set(row, 1);
        Table.publish(row);
    }

    private static String shortName(String program) {
        String name = program.endsWith(".jar") ? program.substring(0, program.length() - 4) : program;
        int start = name.length() < program.length() ? name.lastIndexOf('/') : name.lastIndexOf('.');
        return name.substring(start + 1);
    }

    /** Makes this process a rank of a job. */
    public static synchronized void join(String job, String jobId, int rank, int size) {
        long own = row();
        Table.edit(own);
        JOB.set(own, job);
        JOB_ID.set(own, jobId);
        RANK.set(own, rank);
        SIZE.set(own, size);
        STAGE.set(own, Stage.JOINING);
        Table.publish(own);
    }

    public static void setStage(Stage stage) {
        STAGE.set(row(), stage);
    }

    public static void setFrozen(boolean frozen) {
        FROZEN.set(row(), frozen ? 1 : 0);
    }

    /** This process's row as a tool would read it. */
    public static synchronized RowImage read() {
        StateFile.current();
        return TABLE.read().rows().getFirst();
    }

    private static long row() {
        StateFile.current();
        return row;
    }
}
