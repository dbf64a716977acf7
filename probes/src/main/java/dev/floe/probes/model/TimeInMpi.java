package dev.floe.probes.model;

import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import java.util.OptionalDouble;

/** What the monitor's samples say of a watched process's time. A share is empty for any other process. */
public record TimeInMpi(ProcessState process) {
    private static final double WORKING_SHARE = 0.05;
    private static final double POLLING_SHARE = 0.3;

    /** The share of its time that it has spent inside MPI since its start. */
    public OptionalDouble share() {
        RowImage row = process.row();
        return share(row.number(ProcessSchema.SAMPLES_INSIDE), row.number(ProcessSchema.SAMPLES));
    }

    private OptionalDouble shareSince(ProcessState earlier) {
        return share(growth(ProcessSchema.SAMPLES_INSIDE, earlier), growth(ProcessSchema.SAMPLES, earlier));
    }

    /** Whether it has computed since an earlier reading, rather than only waited, polled or slept. */
    public boolean hasWorkedSince(ProcessState earlier) {
        long millis = process.reading().readAt() - earlier.reading().readAt();
        boolean onlyPolls = process.calls().stream().anyMatch(process::isPolling)
                && shareSince(earlier).orElse(0) >= POLLING_SHARE;
        return growth(ProcessSchema.WORK_MILLIS, earlier) > WORKING_SHARE * millis && !onlyPolls;
    }

    private long growth(NumberColumn column, ProcessState earlier) {
        return process.row().number(column) - earlier.row().number(column);
    }

    static OptionalDouble share(long part, long whole) {
        return whole <= 0 ? OptionalDouble.empty() : OptionalDouble.of(Math.clamp((double) part / whole, 0, 1));
    }
}
