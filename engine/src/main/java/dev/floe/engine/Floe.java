package dev.floe.engine;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.fault.Faults;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.tool.Tools;
import dev.floe.engine.tool.internal.ToolInterface;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Source;

/** Where a program starts. Every method is safe on any thread. */
public final class Floe {
    private Floe() {}

    /**
     * Joins the job that this process was launched in, and returns when all its ranks have. With no launcher, the
     * process is rank 0 of 1. The job is for one thread at a time.
     *
     * @throws ConfigurationException if a setting is wrong
     * @throws IllegalStateException if the process has a job that is not closed
     */
    public static Job join() {
        return JoinedJob.join(false);
    }

    /** Like {@link #join()}, with a {@linkplain Worker thread-safe} worker. */
    public static Job joinThreadSafe() {
        return JoinedJob.join(true);
    }

    /**
     * Starts to describe a worker that belongs to no job, leaves its process alone, and is {@linkplain Worker strict}. Services
     * open theirs this way.
     */
    public static WorkerBuilder newWorker() {
        return new WorkerBuilder().variable(ProtocolVariables.STRICT.name(), "true");
    }

    /**
     * Opens a worker that belongs to no job, for one thread at a time. Floe then {@linkplain WorkerBuilder#handleFaults handles
     * the process's faults}.
     *
     * @throws ConfigurationException if a setting is wrong
     */
    public static Worker openWorker() {
        return new WorkerBuilder().handleFaults(true).open();
    }

    /** Like {@link #openWorker()}, for a {@linkplain Worker thread-safe} worker. */
    public static Worker openThreadSafeWorker() {
        return new WorkerBuilder().handleFaults(true).threadSafe(true).open();
    }

    /**
     * Sets a variable for this process, above the command line, the environment and the files. Most variables can be set
     * only while no job or worker is open.
     *
     * @throws ConfigurationException if the name is unknown, the value is wrong, or it is too late
     */
    public static void set(String name, String value) {
        Faults.installHandler();
        Catalog.declareVariables();
        Registry.global().set(name, value, Source.API);
    }

    /** Opens the tool interface. It needs no job, and may be opened and closed in any order with one. */
    public static Tools tools() {
        Startup.checkSettings();
        return ToolInterface.open();
    }
}
