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

    MpiSamples plus(ProcessState process) {
        return new MpiSamples(all.plus((double) process.row().number(ProcessSchema.SAMPLES)), inside.plus((double)
                process.row().number(ProcessSchema.SAMPLES_INSIDE)));
    }

    /** The share of its recent time that it has spent inside MPI; at the first reading, of all its time. */
    public OptionalDouble share() {
        return TimeInMpi.share((long) recent(inside), (long) recent(all));
    }

    /** How far chance can put the share from another rank's, if both do the same: four standard deviations. */
    double noise(double otherShare) {
        double mean = (share().orElse(otherShare) + otherShare) / 2;
        return 4 * Math.sqrt(2 * mean * (1 - mean) / Math.max(1, recent(all)));
    }

    private double recent(Series counts) {
        int readings = 1;
        while (readings < all.length() && all.last() - all.before(readings) < WANTED) readings++;
        return all.last() == all.before(readings) ? counts.last() : counts.last() - counts.before(readings);
    }
}
