package dev.floe.probes.model;

import dev.floe.engine.schema.ProcessSchema;
import java.util.OptionalDouble;

/**
 * The monitor's samples of one process, as counted at each of the last readings.
 *
 * @param inside those that found it inside MPI
 */
public record MpiSamples(Series all, Series inside) {
    static final MpiSamples NONE = new MpiSamples(Series.EMPTY, Series.EMPTY);

    private static final int WANTED = 100;
    private static final int FEWEST = 25;

    MpiSamples plus(ProcessState process) {
        return new MpiSamples(all.plus((double) process.row().number(ProcessSchema.SAMPLES)), inside.plus((double)
                process.row().number(ProcessSchema.SAMPLES_INSIDE)));
    }

    /** The share of its recent time that it has spent inside MPI; of all its time while the readings span too little. */
    public OptionalDouble share() {
        return TimeInMpi.share((long) recent(inside), (long) recent(all));
    }

    /** How far chance can put the share from that of a rank which does the same: over four standard deviations. */
    double noise() {
        return 3 / Math.sqrt(recent(all));
    }

    private double recent(Series counts) {
        int readings = 1;
        while (readings < all.length() && all.last() - all.before(readings) < WANTED) readings++;
        return all.last() - all.before(readings) < FEWEST ? counts.last() : counts.last() - counts.before(readings);
    }
}
