package dev.floe.probes.model;

import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.schema.WorkerSchema.UserCode;
import dev.floe.engine.state.RowImage;
import java.util.Optional;

/**
 * A worker. The peers of the job's worker are ranks.
 *
 * @param drivenAt when a thread last polled it, or 0
 * @param hooks empty in a file of a release that did not write them
 */
public record WorkerState(int id, boolean job, boolean threadSafe, boolean open, long drivenAt, Optional<Hooks> hooks) {

    /** The program's code that a poll may call, and which of it runs now. See {@link WorkerSchema}. */
    public record Hooks(
            long handlers,
            long listeners,
            long callbacks,
            long deadlines,
            UserCode running,
            int handlerId,
            int handlerPeer) {
        static Optional<Hooks> of(RowImage row) {
            return row.known(WorkerSchema.RUNNING)
                    .map(running -> new Hooks(
                            row.number(WorkerSchema.HANDLERS),
                            row.number(WorkerSchema.LISTENERS),
                            row.number(WorkerSchema.CALLBACKS),
                            row.number(WorkerSchema.DEADLINES),
                            running,
                            row.integer(WorkerSchema.HANDLER_ID),
                            row.integer(WorkerSchema.HANDLER_PEER)));
        }

        public String describeRunning() {
            return switch (running) {
                case HANDLER -> "the handler of active message " + handlerId;
                case LISTENER -> "a listener's handler";
                case CALLBACK, NONE -> "a request's callback";
            };
        }
    }

    public boolean isListening() {
        return hooks.filter(its -> its.listeners > 0).isPresent();
    }

    public boolean hasDeadlines() {
        return hooks.filter(its -> its.deadlines > 0).isPresent();
    }

    /** Whether its poll is inside a handler or a callback. */
    public boolean runsUserCode() {
        return hooks.filter(its -> its.running != UserCode.NONE).isPresent();
    }

    static WorkerState of(RowImage row) {
        return new WorkerState(
                row.integer(WorkerSchema.ID),
                row.number(WorkerSchema.JOB) != 0,
                row.number(WorkerSchema.THREAD_SAFE) != 0,
                row.number(WorkerSchema.OPEN) != 0,
                row.number(WorkerSchema.DRIVEN_AT),
                Hooks.of(row));
    }
}
