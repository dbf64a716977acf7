package dev.floe.probes.strict;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.LoggedJob;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Replay;
import dev.floe.probes.calls.Replay.Progress;
import java.util.ArrayList;
import java.util.List;

/** Replays one job's logs, and has each check look at what concerns it. */
public final class StrictCheck {
    /** @param gaps sentences about what could not be checked */
    public record Result(LoggedJob job, long calls, List<Mistake> mistakes, List<String> gaps) {}

    private final Mistakes mistakes = new Mistakes();
    private final ArgumentCheck arguments = new ArgumentCheck(mistakes);
    private final TransferCheck transfers = new TransferCheck(mistakes);
    private final OverlapCheck overlaps = new OverlapCheck(mistakes);
    private final CollectiveCheck collectives = new CollectiveCheck(mistakes, arguments, transfers);
    private final UnbufferedReplay unbuffered = new UnbufferedReplay(mistakes, arguments, collectives);
    private long calls;

    private StrictCheck() {}

    /** The job may still be running: what is found in the start of its logs holds whatever follows. */
    public static Result of(LoggedJob job) {
        return new StrictCheck().check(job);
    }

    private Result check(LoggedJob job) {
        Progress progress = new Replay(job).run(new Checks());
        List<String> gaps = new ArrayList<>(job.gaps());
        arguments.finish();
        if (progress.hasStopped()) {
            gaps.add("The check has stopped where more than " + Replay.MAX_PENDING + " operations had no partner yet.");
        } else {
            for (Collective collective : progress.matching().incomplete()) {
                collectives.check(collective);
                collectives.checkMissing(collective, progress);
            }
            new FinalizeCheck(mistakes, arguments, progress).check(unbuffered);
        }
        unbuffered.finish();
        if (mistakes.isFull()) gaps.add("There are more mistakes than are listed. Correct these, and run it again.");
        return new Result(job, calls, mistakes.list(), gaps);
    }

    private final class Checks implements Replay.Listener {
        @Override
        public void started(Call call) {
            calls++;
            arguments.started(call);
            for (Operation operation : call.started()) {
                if (!arguments.isInvalid(operation)) overlaps.started(operation);
            }
        }

        @Override
        public void ended(Call call) {
            arguments.ended(call);
            overlaps.ended(call);
        }

        @Override
        public void matched(Operation send, Operation receive) {
            if (receive.isCertain() && !arguments.isInvalid(send) && !arguments.isInvalid(receive))
                transfers.checkMessage(send, receive);
        }

        @Override
        public void gathered(Collective collective) {
            collectives.check(collective);
        }

        @Override
        public boolean holds(Call call, Progress progress) {
            return unbuffered.holds(call, progress);
        }

        @Override
        public List<Call> release(List<Call> held, Progress progress) {
            return unbuffered.release(held, progress);
        }
    }
}
