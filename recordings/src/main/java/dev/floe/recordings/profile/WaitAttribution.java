package dev.floe.recordings.profile;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Operation;
import dev.floe.recordings.report.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds whom a call has waited for. It is asked when the call ends, so any partner that it needed has begun. */
final class WaitAttribution {
    /** Libraries send less than this without waiting for the receiver. */
    private static final long EAGER_BYTES = 1024;

    private static final long MIN_STALL_NANOS = 1_000_000;
    /** 100 MB/s. A transfer that takes longer than this allows was not moving. */
    private static final long SLOWEST_NANOS_PER_BYTE = 10;

    private static final int STALL_FACTOR = 4;

    /**
     * A span before another rank had made its call.
     *
     * @param isLikely whether MPI's rules leave open that the wait was for that call
     */
    record Late(Cause cause, boolean isLikely, int rank, CallSite site, long cameAt, long from, long to) {}

    /** The waits follow each other. From {@code unknownFrom} to {@code unknownTo} the call may or may not have waited. */
    record Verdict(List<Late> waits, long unknownFrom, long unknownTo) {}

    private final CallRecording recording;
    private final IntFunction<History> histories;
    private final Map<Collective, Integer> lastMembers = new WeakHashMap<>();
    private final boolean seesEveryFinalize;
    private @Nullable Call lastFinalize;
    private int finalizing;

    WaitAttribution(CallRecording recording, IntFunction<History> histories) {
        this.recording = recording;
        this.histories = histories;
        seesEveryFinalize = recording.logs().size() == recording.job().size()
                && recording.logs().stream()
                        .allMatch(log -> recording.ending(log).equals("finalized"));
    }

    void started(Call call) {
        if (call.site().role() != CallSite.Role.FINALIZE) return;
        finalizing++;
        if (lastFinalize == null || recording.start(call) > recording.start(lastFinalize)) lastFinalize = call;
    }

    void gathered(Collective collective) {
        List<Operation> members = collective.members();
        int last = 0;
        for (int i = 1; i < members.size(); i++) {
            if (recording.start(members.get(i).call())
                    > recording.start(members.get(last).call())) last = i;
        }
        lastMembers.put(collective, last);
    }

    /** The call of the member that came last, once all have come. */
    @Nullable
    Call lastOf(Collective collective) {
        Integer index = lastMembers.get(collective);
        return index == null
                ? null
                : Objects.requireNonNull(collective.member(index)).call();
    }

    /** Judges the time from {@code from}, which is before the call if polls led up to it. */
    Verdict of(Call call, long from) {
        return new Case(call, from).verdict();
    }

    private final class Case {
        private final Call call;
        private final long from;
        private final long end;
        private @Nullable Late needed;
        private @Nullable Late possible;
        private long doubtUntil;

        Case(Call call, long from) {
            this.call = call;
            this.from = from;
            end = recording.end(call);
            doubtUntil = from;
        }

        Verdict verdict() {
            CallSite site = call.site();
            List<Operation> operations = call.awaited();
            if (call.outcome() == CallLogFormat.Outcome.FAILED) {
                unknown();
            } else if (site.role() == CallSite.Role.FINALIZE) {
                if (!seesEveryFinalize) unknown();
                else if (finalizing == recording.job().size() && lastFinalize != null)
                    needed = late(Cause.LATE_MEMBER, false, lastFinalize);
            } else if (operations.isEmpty()) {
                if (mayWaitUnseen(site)) unknown();
            } else if (site.pattern().endsWith("any") || site.pattern().endsWith("some")) {
                return firstOf(operations);
            } else {
                for (Operation operation : operations) weigh(operation, operations.size() == 1);
            }
            return conclude(operations);
        }

        private static boolean mayWaitUnseen(CallSite site) {
            return switch (site.role()) {
                case COMPLETE -> true;
                case OTHER ->
                    !site.pattern().startsWith("type_")
                            && !site.pattern().contains("pack")
                            && !site.pattern().startsWith("file_")
                            && !site.pattern().equals("reduce_local");
                default -> false;
            };
        }

        // The first request to complete would have ended the call.
        private Verdict firstOf(List<Operation> operations) {
            Verdict first = null;
            for (Operation operation : operations) {
                Case alone = new Case(call, from);
                alone.weigh(operation, operations.size() == 1);
                Verdict verdict = alone.conclude(List.of(operation));
                if (first == null || verdict.unknownFrom < first.unknownFrom) first = verdict;
            }
            return Objects.requireNonNull(first);
        }

        private void unknown() {
            doubtUntil = end;
        }

        private void weigh(Operation operation, boolean isAlone) {
            if (operation.isWithdrawn()) return;
            if (operation.kind() == Operation.Kind.OTHER || operation.group() == null) unknown();
            else if (operation.kind() == Operation.Kind.COLLECTIVE) weighCollective(operation);
            else if (operation.peer() != Operation.NOBODY) weighMessage(operation, isAlone);
        }

        private void weighMessage(Operation operation, boolean isAlone) {
            Operation partner = operation.partner();
            boolean sends = operation.kind() == Operation.Kind.SEND;
            boolean needs = CallRecording.needsPartner(operation);
            if (!needs && (operation.mode() != Operation.Mode.STANDARD || (!isAlone && isSmall(operation)))) return;
            if (partner == null) {
                int peer = operation.peer();
                if (needs || recording.lostAt(peer) < end || recording.clock.doubt(call.rank(), peer) < 0) unknown();
            } else if (!operation.isCertain()) {
                unknown();
            } else if (needs) {
                needed = later(needed, late(sends ? Cause.LATE_RECEIVER : Cause.LATE_SENDER, false, partner.call()));
            } else {
                possible = later(possible, late(Cause.LATE_RECEIVER, !isAlone, partner.call()));
            }
        }

        private static boolean isSmall(Operation send) {
            return send.bytes() >= 0 && send.bytes() < EAGER_BYTES;
        }

        private void weighCollective(Operation operation) {
            Collective collective = operation.collective();
            if (collective == null) {
                unknown();
                return;
            }
            Call last = lastOf(collective);
            if (last != null && CollectiveDependencies.all(operation)) {
                needed = later(needed, late(Cause.LATE_MEMBER, false, last));
                return;
            }
            for (int index : CollectiveDependencies.some(operation, collective)) {
                Operation other = collective.member(index);
                if (other != null) needed = later(needed, late(Cause.LATE_MEMBER, false, other.call()));
            }
            // Whom else it waited for depends on the library's algorithm. Ending soon after the last member came shows
            // it.
            long rest = needed == null ? from : needed.to;
            long came = last == null ? Long.MAX_VALUE : recording.start(last);
            if (last != null
                    && came <= end
                    && end - came <= came - rest
                    && !operation.definition().site().is(CallLogFormat.Trait.NEIGHBORS))
                possible = later(possible, late(Cause.LATE_MEMBER, true, last));
            else if (last == null || !(last == operation.call() || (needed != null && needed.rank == last.rank())))
                doubtUntil = Math.max(doubtUntil, Math.min(end, came));
        }

        /** The part of this call that surely came before another; nothing if there is none. */
        private @Nullable Late late(Cause cause, boolean isLikely, Call other) {
            if (other.rank() == call.rank() && other.thread() == call.thread()) return null;
            long doubt = recording.clock.doubt(call.rank(), other.rank());
            if (doubt < 0) {
                unknown();
                return null;
            }
            long came = recording.start(other);
            if (came - doubt > end) return null;
            if (doubt > 0) doubtUntil = Math.max(doubtUntil, Math.min(end, came + doubt));
            return came - doubt > from
                    ? new Late(cause, isLikely, other.rank(), other.site(), came, from, came - doubt)
                    : null;
        }

        private static @Nullable Late later(@Nullable Late one, @Nullable Late other) {
            return one == null || (other != null && other.to > one.to) ? other : one;
        }

        private Verdict conclude(List<Operation> operations) {
            List<Late> waits = new ArrayList<>(0);
            long until = from;
            if (needed != null) {
                waits.add(needed);
                until = needed.to;
            }
            if (possible != null && possible.to > until) {
                waits.add(new Late(
                        possible.cause,
                        possible.isLikely,
                        possible.rank,
                        possible.site,
                        possible.cameAt,
                        until,
                        possible.to));
                until = possible.to;
            }
            Late stall = end - until < MIN_STALL_NANOS || doubtUntil == end ? null : stall(operations, until);
            if (stall != null) {
                waits.add(stall);
                until = stall.to;
            }
            return new Verdict(waits, until, Math.max(until, doubtUntil));
        }

        /** Many libraries move a large message only while both ranks are inside MPI. */
        private @Nullable Late stall(List<Operation> operations, long since) {
            long bytes = 0;
            Late stall = null;
            for (Operation operation : operations) {
                Operation partner = operation.partner();
                if (partner == null || !operation.isCertain()) continue;
                Operation send = operation.kind() == Operation.Kind.SEND ? operation : partner;
                if (send.bytes() < 0) return null;
                bytes += send.bytes();
                if (isSmall(send) || operation.kind() == Operation.Kind.PROBE) continue;
                long doubt = recording.clock.doubt(call.rank(), partner.rank());
                History.Gap gap = histories.apply(partner.rank()).longestGap(since, end + doubt);
                Call completer = partner.completedBy();
                if (gap == null
                        || gap.polls()
                        || doubt < 0
                        || gap.to() <= recording.start(partner.call())
                        || (completer != null && recording.end(completer) <= gap.from())) continue;
                long begins = Math.max(since, gap.from() + doubt);
                stall = later(
                        stall,
                        new Late(
                                Cause.NO_PROGRESS,
                                true,
                                partner.rank(),
                                gap.before(),
                                gap.to(),
                                begins,
                                gap.to() - doubt));
            }
            if (stall == null) return null;
            long nanos = stall.to - stall.from;
            boolean explains =
                    nanos > MIN_STALL_NANOS + bytes * SLOWEST_NANOS_PER_BYTE && nanos > STALL_FACTOR * (end - stall.to);
            return explains ? stall : null;
        }
    }
}
