package dev.floe.engine.worker;

import dev.floe.engine.variable.Scope;
import dev.floe.engine.variable.Variable;
import java.time.Duration;

/** A worker's settings. */
public final class WorkerVariables {
    public static final Variable<Duration> CLOSE_TIMEOUT = Variable.time("worker_close_timeout", "10s")
            .level(3)
            .scope(Scope.LOCAL)
            .perWorker()
            .help("How long closing a job, worker or endpoint waits for sends that are still pending.")
            .declare();

    private WorkerVariables() {}
}
