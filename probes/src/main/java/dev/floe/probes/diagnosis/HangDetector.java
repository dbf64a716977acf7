package dev.floe.probes.diagnosis;

import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.JobState;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Says when a job has hung for a given time: some of its ranks are deadlocked, or no message moves while a rank waits
 * or is held. A job in which nobody waits is computing, however long that takes.
 */
public final class HangDetector {
    // On a busy host a waiting thread may not run between two readings, and then its deadlock is not proved yet.
    private static final long MILLIS_TO_CONFIRM = 5000;

    private final long limitMillis;
    private @Nullable JobState previous;
    private long stillMillis;
    private long deadlockedMillis;

    public HangDetector(Duration limit) {
        limitMillis = TimeUnit.MILLISECONDS.convert(limit);
    }

    /** Takes the next reading, and gives the diagnosis once the job counts as hung. */
    public Optional<Diagnosis> next(JobState job, long elapsedMillis) {
        JobState earlier = previous;
        previous = job;
        if (earlier == null) return Optional.empty();
        Diagnosis diagnosis = Diagnosis.of(earlier, job);
        boolean still = frames(earlier) == frames(job) && isHeldUp(earlier) && isHeldUp(job);
        stillMillis = still ? stillMillis + elapsedMillis : 0;
        deadlockedMillis = diagnosis.hasDeadlock() ? deadlockedMillis + elapsedMillis : 0;
        boolean hung = (still || diagnosis.hasDeadlock()) && Math.max(stillMillis, deadlockedMillis) >= limitMillis;
        if (!hung || (stillMillis - limitMillis < MILLIS_TO_CONFIRM && diagnosis.isUnconfirmed()))
            return Optional.empty();
        return Optional.of(diagnosis);
    }

    private static long frames(JobState job) {
        return job.processes().stream()
                .flatMap(process -> process.endpoints().stream())
                .mapToLong(EndpointState::frames)
                .sum();
    }

    // A rank that has finished may wait in close for as long as the others compute.
    private static boolean isHeldUp(JobState job) {
        return job.processes().stream().anyMatch(process -> switch (process.phase()) {
            case STOPPED, FROZEN -> true;
            case DEAD, UNKNOWN -> false;
            case RUNNING ->
                !process.stage().equals("closing") && process.waits().stream().anyMatch(wait -> !wait.timed());
        });
    }
}
