package dev.floe.engine.state;

import static dev.floe.engine.schema.ProcessSchema.BOOT_ID;
import static dev.floe.engine.schema.ProcessSchema.FROZEN;
import static dev.floe.engine.schema.ProcessSchema.HOST;
import static dev.floe.engine.schema.ProcessSchema.JAVA_HOME;
import static dev.floe.engine.schema.ProcessSchema.JAVA_VERSION;
import static dev.floe.engine.schema.ProcessSchema.JOB;
import static dev.floe.engine.schema.ProcessSchema.JOB_ID;
import static dev.floe.engine.schema.ProcessSchema.PID;
import static dev.floe.engine.schema.ProcessSchema.PID_NAMESPACE;
import static dev.floe.engine.schema.ProcessSchema.PROGRAM;
import static dev.floe.engine.schema.ProcessSchema.RANK;
import static dev.floe.engine.schema.ProcessSchema.SIZE;
import static dev.floe.engine.schema.ProcessSchema.STAGE;
import static dev.floe.engine.schema.ProcessSchema.STARTED_AT;
import static dev.floe.engine.schema.ProcessSchema.START_TICKS;

import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.ProcessSchema.Stage;

/** The one row that says whose state file this is. */
public final class ProcessRow {
    /** The system property in which a launcher gives the job's name. Unlike the environment, it is not inherited. */
    public static final String NAME_PROPERTY = "floe.job.name";

    private static final Table TABLE = new Table(ProcessSchema.TABLE, 1);

    private static volatile long row;
    private static boolean named = !System.getProperty(NAME_PROPERTY, "").isEmpty();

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
        JOB.set(row, JobIdentity.name());
        JOB_ID.set(row, file.path().getFileName().toString().replace(FloeDirectory.STATE_SUFFIX, ""));
        SIZE.set(row, 1);
        Table.publish(row);
    }

    /** Makes this process a rank of a job. */
    public static synchronized void join(String job, String jobId, int rank, int size) {
        long own = row();
        Table.edit(own);
        named = true;
        JOB.set(own, job);
        JOB_ID.set(own, jobId);
        RANK.set(own, rank);
        SIZE.set(own, size);
        STAGE.set(own, Stage.JOINING);
        Table.publish(own);
    }

    public static synchronized void nameUnlessNamed(String name) {
        long own = row();
        if (named) return;
        named = true;
        Table.edit(own);
        JOB.set(own, name);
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
