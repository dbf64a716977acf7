package dev.floe.engine.fault;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.variable.Source;
import java.util.Objects;

/** A program's demand that its whole job end. */
public record Abort(int status, String message) {
    public Abort {
        Objects.requireNonNull(message);
        if (status < 1 || status > 255) {
            throw new IllegalArgumentException("A job cannot be aborted with status " + status
                    + "; give one from 1 to 255. The message was: " + message);
        }
    }

    /** Words that follow "rank 3". */
    public String describe() {
        return "aborted the job with status " + status + ": " + message;
    }

    /** Keeps it as a fault. The program has said why, so one line is enough unless the user has chosen fault actions. */
    public void report() {
        boolean brief = FaultVariables.ACTION.resolved().source() == Source.DEFAULT;
        Faults.handler().handle(FaultSchema.Kind.ABORT, describe(), new FloeException(message), brief);
    }
}
