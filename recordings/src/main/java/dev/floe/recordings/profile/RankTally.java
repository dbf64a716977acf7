package dev.floe.recordings.profile;

import dev.floe.probes.calls.CallLog;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;

/** One rank's time. It is in MPI while any of its threads is. */
final class RankTally {
    final CallLog log;
    long calls;
    long causedNanos;

    private final Slices slices;
    private final long start;
    private long now;
    private long end;
    private int inside;
    private long mpiNanos;
    // These three are summed over threads.
    private long callNanos;
    private long waitingNanos;
    private long unknownNanos;

    RankTally(CallLog log, long start, long runNanos) {
        this.log = log;
        this.start = start;
        now = start;
        slices = new Slices(runNanos);
    }

    void enter(long time) {
        advance(time);
        inside++;
    }

    void leave(long time) {
        advance(time);
        inside--;
    }

    private void advance(long time) {
        if (time <= now) return;
        if (inside > 0) addBusy(now, time, time - now);
        now = time;
    }

    private void addBusy(long from, long to, long nanos) {
        mpiNanos += nanos;
        slices.add(from, to, nanos);
    }

    void add(WaitFinder.Judged judged) {
        long polls = judged.call().failedPolls();
        calls += Math.max(1, polls);
        callNanos += judged.nanos();
        unknownNanos += judged.unknownNanos();
        for (WaitFinder.Wait wait : judged.waits()) waitingNanos += wait.nanos();
        if (polls > 0 && inside == 0) addBusy(judged.from(), judged.to(), judged.nanos());
        end = Math.max(end, judged.to());
    }

    private long nanos() {
        return Math.max(now, end) - start;
    }

    private long mpiNanos() {
        return Math.min(mpiNanos, nanos());
    }

    private long partOfMpi(long summed) {
        return callNanos <= mpiNanos() ? summed : (long) (Phrases.share(summed, callNanos) * (double) mpiNanos());
    }

    long unknownNanos() {
        return partOfMpi(unknownNanos);
    }

    Profile.RankTime summary(String ending) {
        return new Profile.RankTime(
                log.rank(),
                calls,
                nanos(),
                mpiNanos(),
                partOfMpi(waitingNanos),
                causedNanos,
                ending,
                slices.percents(start, start + nanos()));
    }
}
