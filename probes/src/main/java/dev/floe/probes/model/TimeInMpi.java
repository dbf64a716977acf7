package dev.floe.probes.model;

import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import java.util.OptionalDouble;

/** What the monitor's samples say of a watched process's time. A share is empty for any other process. */
public record TimeInMpi(ProcessState process) {
    private static final double WORKING_SHARE = 0.05;
    private static final double POLLING_SHARE = 0.3;
    private static final int FEWEST_SAMPLES = 25;

    /** The share of its time that it has spent inside MPI since its start. */
    public OptionalDouble share() {
        RowImage row = process.row();
        return share(row.number(ProcessSchema.SAMPLES_INSIDE), row.number(ProcessSchema.SAMPLES));
    }

    /** Whether it has used the processor since an earlier reading, other than in a call that is blocked. */
    public boolean hasRunSince(ProcessState earlier) {
        long millis = process.reading().readAt() - earlier.reading().readAt();
        return growth(ProcessSchema.WORK_MILLIS, earlier) > WORKING_SHARE * millis;
    }

    /** Whether it polls, and has done little else since an earlier reading. */
    public boolean hasOnlyPolledSince(ProcessState earlier) {
        long samples = growth(ProcessSchema.SAMPLES, earlier);
        return process.calls().stream().anyMatch(process::isPolling)
                && samples >= FEWEST_SAMPLES
                && growth(ProcessSchema.SAMPLES_INSIDE, earlier) >= POLLING_SHARE * samples;
    }

    private long growth(NumberColumn column, ProcessState earlier) {
        return process.row().number(column) - earlier.row().number(column);
    }

    static OptionalDouble share(long part, long whole) {
        return whole <= 0 ? OptionalDouble.empty() : OptionalDouble.of(Math.clamp((double) part / whole, 0, 1));
    }
}
