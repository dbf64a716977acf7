package dev.floe.probes.strict;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLogFormat.Trait;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.CallSite.Role;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Matching;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import dev.floe.probes.calls.Replay.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays the job on an MPI that buffers nothing: a send ends only when its receive is posted, and a collective when all
 * members have come. Where that comes to a halt, one call is let go as buffering would, so the replay is always a run that
 * the standard allows. A halt is a mistake only if no rank in it has a choice: one that polls, has other threads, or has a
 * wildcard that could take another message, might have gone another way.
 */
final class UnbufferedReplay {
    /** A halt at the same places is looked into only so often. */
    private static final int MAX_LOOKS = 8;

    private static final int MAX_HALTS = 100_000;

    private final Mistakes mistakes;
    private final ArgumentCheck arguments;
    private final CollectiveCheck collectives;
    private final Map<Long, Integer> looks = new HashMap<>();
    private final Map<Set<String>, List<DeadlockSearch.Step>> cycles = new LinkedHashMap<>();

    UnbufferedReplay(Mistakes mistakes, ArgumentCheck arguments, CollectiveCheck collectives) {
        this.mistakes = mistakes;
        this.arguments = arguments;
        this.collectives = collectives;
    }

    private boolean blocks(Operation operation) {
        return operation.isUnmatched()
                && operation.mode() != Operation.Mode.BUFFERED
                && !operation.isWithdrawn()
                && !arguments.isInvalid(operation)
                && !collectives.isOutOfStep(operation);
    }

    boolean holds(Call call, Progress progress) {
        for (Operation operation : call.awaited()) {
            if (blocks(operation) && !operation.isDoubtful() && mayYetMatch(operation, progress)) return true;
        }
        return false;
    }

    private static boolean mayYetMatch(Operation operation, Progress progress) {
        Collective collective = operation.collective();
        if (collective == null) return !progress.hasEnded(operation.peer());
        return !progress.hasAnyEnded() || collective.missingRanks().stream().noneMatch(progress::hasEnded);
    }

    List<Call> release(List<Call> held, Progress progress) {
        long places = 0;
        for (Call call : held) places = places * 1_000_003 + call.site().hashCode();
        if (looks.size() == MAX_HALTS) looks.clear();
        if (looks.merge(places, 1, (one, _) -> Math.min(one, MAX_LOOKS) + 1) <= MAX_LOOKS) {
            for (List<DeadlockSearch.Step> knot : waits(held, progress).knots()) {
                if (!DeadlockSearch.isCycle(knot)) continue;
                // One wait for several requests is one mistake, whichever of them close the cycle.
                Set<String> waits =
                        knot.stream().map(step -> step.call().site().toString()).collect(Collectors.toSet());
                if (cycles.size() < MAX_HALTS) cycles.putIfAbsent(waits, knot);
            }
        }
        return List.of(Collections.min(
                held,
                Comparator.comparing(this::lacksMessage)
                        .thenComparingLong(call -> call.endedAt() + call.log().clockOffset())));
    }

    private boolean lacksMessage(Call call) {
        for (Operation operation : call.awaited()) {
            if (blocks(operation) && operation.kind() != Kind.SEND && operation.kind() != Kind.COLLECTIVE) return true;
        }
        return false;
    }

    /** Who is stuck among ranks that are in these calls. */
    DeadlockSearch waits(List<Call> calls, Progress progress) {
        Set<Integer> choosers = ranksWithChoice(progress.matching());
        return new DeadlockSearch(
                calls.stream()
                        .filter(call -> !choosers.contains(call.rank()))
                        .map(call -> waiter(call, progress.matching()))
                        .filter(Objects::nonNull)
                        .toList(),
                progress);
    }

    private static Set<Integer> ranksWithChoice(Matching matching) {
        List<Operation> unmatched = matching.unmatched();
        Map<Integer, List<Operation>> sends = unmatched.stream()
                .filter(send -> send.kind() == Kind.SEND)
                .collect(Collectors.groupingBy(Operation::peer));
        Set<Integer> ranks = new HashSet<>();
        for (Operation receive : unmatched) {
            boolean isWildcard = receive.postedPeer() == Operation.ANY || receive.postedTag() == Operation.ANY;
            if (isWildcard
                    && !ranks.contains(receive.rank())
                    && sends.getOrDefault(receive.rank(), List.of()).stream().anyMatch(receive::accepts))
                ranks.add(receive.rank());
        }
        return ranks;
    }

    private DeadlockSearch.@Nullable Waiter waiter(Call call, Matching matching) {
        CallSite site = call.site();
        if (call.log().hasSeveralThreads() || site.is(Trait.POLLS) || arguments.isInvalid(call)) return null;
        boolean isForAny = site.role() == Role.COMPLETE && !site.waitsForAll();
        if (isForAny ? !call.knowsAllGiven() : !site.waitsForAll()) return null;
        List<Operation> all = new ArrayList<>(call.hasEnded() ? call.awaited() : call.started());
        if (site.role() == Role.COMPLETE && (isForAny || !call.hasEnded()))
            call.given().forEach(request -> all.addAll(request.operations()));
        List<Operation> sure = all.stream()
                .filter(one -> blocks(one) && isBeyondDoubt(one, matching))
                .toList();
        return isForAny && sure.size() < all.size() ? null : new DeadlockSearch.Waiter(call, sure, isForAny);
    }

    private static boolean isBeyondDoubt(Operation operation, Matching matching) {
        return operation.kind() == Kind.COLLECTIVE
                || (operation.isCertain() && !operation.mayBeCancelled() && !matching.isInDoubt(operation));
    }

    /** A cycle with an operation that is never matched has another cause than buffering. */
    void finish() {
        for (List<DeadlockSearch.Step> cycle : cycles.values()) {
            if (cycle.stream()
                    .map(DeadlockSearch.Step::operation)
                    .anyMatch(one -> one.isUnmatched() || !one.isCertain() || collectives.isOutOfStep(one))) continue;
            boolean hasSend = cycle.stream().anyMatch(step -> step.operation().kind() == Kind.SEND);
            String summary = "this works only because "
                    + (hasSend ? "the library buffers a send" : "a collective ends before all ranks have come")
                    + "; otherwise it is a deadlock, in which " + DeadlockSearch.whoWaits(cycle);
            mistakes.error(
                    Rule.NEEDS_BUFFERING,
                    DeadlockSearch.callsOf(cycle),
                    () -> Stream.concat(Stream.of(summary), cycle.stream().map(DeadlockSearch.Step::describe))
                            .toList());
        }
    }
}
