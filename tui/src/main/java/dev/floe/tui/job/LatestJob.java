package dev.floe.tui.job;

import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Trend;

/**
 * A job as it was last read.
 *
 * @param ended whether it has since left no state file
 */
public record LatestJob(Trend trend, Diagnosis diagnosis, boolean ended) {
    public JobState job() {
        return trend.job();
    }
}
