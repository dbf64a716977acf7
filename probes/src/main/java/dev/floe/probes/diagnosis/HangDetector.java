package dev.floe.probes.diagnosis;

import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says when a job has hung for a given time: some of its ranks are deadlocked, or no message moves while a rank waits
 * or is held. A job in which nobody waits is computing, however long that takes.
 */
public final class HangDetector {
    // On a busy host a waiting thread may not run between two readings, and then its deadlock is not proved yet.
    private static final long MILLIS_TO_CONFIRM = 5000;

    // A loop's share of time in MPI is sampled. One chance low would start the limit anew, so it is taken over a
    // window.
    private static final long SHORTEST_WINDOW_MILLIS = 5000;

    private final long limitMillis;
    private @Nullable JobState previous;
    private @Nullable JobState windowStart;
    private @Nullable JobState nextWindowStart;
    private long windowMillis;
    private long stillMillis;
    private long deadlockedMillis;

    public HangDetector(Duration limit) {
        limitMillis = TimeUnit.MILLISECONDS.convert(limit);
    }

    /** Takes the next reading, and gives the diagnosis once the job counts as hung. */
    public Optional<Diagnosis> next(JobState job, long elapsedMillis) {
        JobState earlier = previous;
        previous = job;
        JobState longAgo = moveWindow(job, elapsedMillis);
        if (earlier == null) return Optional.empty();
        Diagnosis diagnosis = Diagnosis.of(earlier, job);
        boolean held =
                job.isNative() ? isNativeJobHeldUp(longAgo, earlier, diagnosis) : isHeldUp(earlier) && isHeldUp(job);
        boolean still = held && earlier.progress() == job.progress();
        stillMillis = still ? stillMillis + elapsedMillis : 0;
        deadlockedMillis = diagnosis.hasDeadlock() ? deadlockedMillis + elapsedMillis : 0;
        boolean hung = (still || diagnosis.hasDeadlock()) && Math.max(stillMillis, deadlockedMillis) >= limitMillis;
        if (!hung || (stillMillis - limitMillis < MILLIS_TO_CONFIRM && diagnosis.isUnconfirmed()))
            return Optional.empty();
        return Optional.of(diagnosis);
    }

    /** Gives a reading from one to two windows ago, or else the first since the job last made progress. */
    private JobState moveWindow(JobState job, long elapsedMillis) {
        windowMillis += elapsedMillis;
        if (nextWindowStart != null && nextWindowStart.progress() != job.progress()) nextWindowStart = null;
        if (nextWindowStart == null || windowMillis >= Math.max(SHORTEST_WINDOW_MILLIS, limitMillis / 10)) {
            windowStart = nextWindowStart;
            nextWindowStart = job;
            windowMillis = 0;
        }
        return windowStart == null ? nextWindowStart : windowStart;
    }

    private static boolean isNativeJobHeldUp(JobState longAgo, JobState earlier, Diagnosis diagnosis) {
        JobState job = diagnosis.job();
        List<ProcessState> ranks = job.processes();
        if (ranks.stream().allMatch(rank -> rank.stage().equals("joining"))) return true;
        // Ranks on hosts that are not read may be hard at work, and a checkpoint must not be cut short.
        if (ranks.size() < job.size()
                || diagnosis.stalls().stream()
                        .anyMatch(stall -> stall.waiting().call().startsWith("MPI_File_"))) return false;
        if (ranks.stream().allMatch(rank -> rank.stage().equals("closing"))) return true;

        Predicate<ProcessState> works = rank ->
                earlier.rank(rank.rank()).filter(rank.timeInMpi()::hasRunSince).isPresent()
                        && longAgo.rank(rank.rank())
                                .filter(rank.timeInMpi()::hasOnlyPolledSince)
                                .isEmpty();
        boolean allInVain = diagnosis.findings().stream()
                .filter(finding -> finding.rule().equals(DeadlockRule.POSSIBLE))
                .anyMatch(finding -> finding.ranks().stream()
                        .flatMap(rank -> job.rank(rank).stream())
                        .noneMatch(works));
        // A thread may listen for as long as the others of its rank compute.
        return allInVain
                || ranks.stream()
                        .anyMatch(rank -> isHeldUp(rank)
                                && !(rank.waits().stream().anyMatch(wait -> wait.threads() != 1) && works.test(rank)));
    }

    private static boolean isHeldUp(JobState job) {
        return job.processes().stream().anyMatch(HangDetector::isHeldUp);
    }

    // A rank that has finished may wait in close for as long as the others compute.
    private static boolean isHeldUp(ProcessState process) {
        return switch (process.phase()) {
            case STOPPED, FROZEN -> true;
            case DEAD, UNKNOWN -> false;
            case RUNNING ->
                !process.stage().equals("closing") && process.waits().stream().anyMatch(wait -> !wait.timed());
        };
    }
}
