package dev.floe.engine;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.worker.LocalWorker;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Opens a worker that is a guest in its process: it installs no handler for uncaught exceptions or signals, never ends the
 * process, and logs through the {@link System.Logger} named {@code dev.floe}. Tools see it like any other. That lasts until
 * the process asks for more, through {@link #handleFaults}, the variable {@code fault_action} or any other method of {@link Floe}. For one thread at a time.
 */
public final class WorkerBuilder {
    private String name = "";
    private Overrides variables = Overrides.NONE;
    private boolean threadSafe;
    private boolean handlesFaults;
    private Consumer<? super Throwable> errorHandler = _ -> {};

    WorkerBuilder() {}

    /**
     * What {@code floe ps} lists the process as, unless a launcher, a job or an earlier worker has named it.
     *
     * @throws IllegalArgumentException if it is blank or has a colon, which tools read as the start of a rank
     */
    public WorkerBuilder name(String name) {
        if (name.isBlank() || name.contains(":"))
            throw new IllegalArgumentException("'" + name + "' cannot name a worker. Give a word without a colon.");
        this.name = name;
        return this;
    }

    /** Whether the worker is {@linkplain Worker thread-safe}. By default it is not. */
    public WorkerBuilder threadSafe(boolean threadSafe) {
        this.threadSafe = threadSafe;
        return this;
    }

    /**
     * Gives a variable a value for this worker alone. It ranks above whatever the process was started with or has given to
     * {@link Floe#set}, and below a {@code floe set} of the running process. A later call for the same variable replaces it.
     *
     * @throws ConfigurationException if the name is unknown, the value is wrong, or the variable governs the whole process
     */
    public WorkerBuilder variable(String name, String value) {
        Catalog.declareVariables();
        variables = variables.with(name, value);
        return this;
    }

    /**
     * Hears each thing that a handler, a listener or a callback throws when the worker calls it, in that thread. It must not
     * wait. The log has only the first of each kind, and also what a callback throws that {@code whenDone} calls at once.
     */
    public WorkerBuilder errorHandler(Consumer<? super Throwable> handler) {
        errorHandler = Objects.requireNonNull(handler);
        return this;
    }

    /**
     * Whether Floe takes the whole process's uncaught exceptions and native crashes, as {@link Floe#openWorker()} does, for
     * its reports and freezes. By default it does not.
     */
    public WorkerBuilder handleFaults(boolean handles) {
        handlesFaults = handles;
        return this;
    }

    /**
     * Opens a worker that belongs to no job. A process may have many, beside its job.
     *
     * @throws ConfigurationException if a setting is wrong
     */
    public Worker open() {
        Startup.warn(handlesFaults ? Startup.prepare() : Startup.prepareAsGuest());
        if (!name.isEmpty()) ProcessRow.nameUnlessNamed(name);
        Recorder.startIfAsked();
        LocalWorker worker = Catalog.openWorker(threadSafe, variables);
        worker.setErrorHandler(errorHandler);
        return worker;
    }
}
