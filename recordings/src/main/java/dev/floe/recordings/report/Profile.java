package dev.floe.recordings.report;

import java.util.List;

/**
 * The part of a {@link Report} that only the call logs of an MPI job give. Totals are summed over ranks. A rank's time
 * runs from the end of {@code MPI_Init} to the end of its log.
 *
 * @param waitingNanos the part of {@code mpiNanos} before another rank had made its call
 * @param unknownNanos the part of {@code mpiNanos} of which it is not known whether it was that
 * @param findings the three things that cost the most time
 * @param unfinished the calls in which logs end. Their length is not known, so each is given up to the end of the last log.
 * @param sliceNanos the length of each part of a rank's {@code percentInMpi}
 */
public record Profile(
        long nanos,
        long mpiNanos,
        long waitingNanos,
        long unknownNanos,
        List<Finding> findings,
        List<CallSite> sites,
        List<Lateness> waits,
        List<Pair> pairs,
        List<RankTime> ranks,
        long sliceNanos,
        List<Report.SlowOperation> unfinished) {

    /**
     * @param kind "waiting" for other ranks, "calls" for the rest of their time, or "unknown"
     * @param share of the time of {@code ranks}, from 0 to 1
     * @param blamedRanks where the delay began, which may be further away than the ranks that were waited for
     */
    public record Finding(
            String kind,
            long nanos,
            double share,
            List<Integer> ranks,
            List<Integer> blamedRanks,
            String call,
            String location,
            String text,
            List<String> details) {}

    /**
     * The shares are of all ranks' time. The least and the most are of the ranks that made the call. Only the 50 costliest
     * sites have {@code byRank}.
     */
    public record CallSite(
            String call,
            String location,
            double share,
            double waitingShare,
            long calls,
            long bytes,
            long nanos,
            long waitingNanos,
            long unknownNanos,
            int ranks,
            long minNanos,
            long maxNanos,
            int maxRank,
            List<SiteTime> byRank) {}

    public record SiteTime(int rank, long calls, long nanos, long waitingNanos) {}

    /**
     * The waits in one call for another call. Ranks with a small part in them are not listed.
     *
     * @param cause a label of {@link Cause}
     * @param likely whether MPI's rules leave open that the waits were for that call
     */
    public record Lateness(
            String cause,
            boolean likely,
            List<Integer> ranks,
            String call,
            String location,
            List<Integer> lateRanks,
            String lateCall,
            String lateLocation,
            long waits,
            long nanos) {}

    /** How long one rank waited for a call of another. */
    public record Pair(int rank, int lateRank, long nanos) {}

    /**
     * @param causedNanos the waiting of other ranks that began with this one
     * @param ending {@code finalized}, {@code cut} if the log ends before the rank did, or {@code unfinished}
     * @param percentInMpi for each slice of the run, up to the end of the rank's log
     */
    public record RankTime(
            int rank,
            long calls,
            long nanos,
            long mpiNanos,
            long waitingNanos,
            long causedNanos,
            String ending,
            List<Integer> percentInMpi) {}
}
