package dev.floe.probes.strict;

import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLogFormat.Trait;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.CallSite.Role;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import dev.floe.probes.calls.RankReader;
import dev.floe.probes.calls.Replay.Progress;
import dev.floe.probes.calls.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Checks what is left when the logs end. It holds something against a rank only if its log shows that it will not do more. */
final class FinalizeCheck {
    private static final int MAX_NEAR_MISSES = 3;

    private final Mistakes mistakes;
    private final ArgumentCheck arguments;
    private final Progress progress;
    private final Map<Integer, List<Operation>> unmatchedSends;
    /** What another finding has accounted for. */
    private final Set<Operation> explained = new HashSet<>();

    FinalizeCheck(Mistakes mistakes, ArgumentCheck arguments, Progress progress) {
        this.mistakes = mistakes;
        this.arguments = arguments;
        this.progress = progress;
        unmatchedSends = progress.matching().unmatched().stream()
                .filter(send -> send.kind() == Kind.SEND
                        && !arguments.isInvalid(send)
                        && !progress.matching().isInDoubt(send))
                .collect(Collectors.groupingBy(Operation::rank, TreeMap::new, Collectors.toList()));
    }

    void check(UnbufferedReplay unbuffered) {
        List<RankReader> whole = progress.ranks().stream()
                .filter(rank -> progress.hasWholeLog(rank.log().rank()))
                .toList();
        List<Call> unfinished = whole.stream()
                .filter(rank -> !rank.openCalls().isEmpty())
                .map(rank -> rank.openCalls().getLast())
                .filter(call -> call.site().role() != Role.FINALIZE)
                .toList();
        for (List<DeadlockSearch.Step> knot :
                unbuffered.waits(unfinished, progress).knots()) checkDeadlock(knot);
        unmatchedSends.values().stream().flatMap(List::stream).forEach(this::checkReceived);
        for (RankReader rank : whole) {
            Call finalize = progress.finalizeOf(rank.log().rank());
            if (finalize != null) checkRequests(rank, finalize);
            // Until then, its callbacks may free things.
            if (finalize != null && finalize.hasEnded()) checkLeaks(rank);
            if (rank.finalizeCall() == null
                    && rank.log().hasExited()
                    && rank.openCalls().isEmpty()) reportExit(rank);
        }
    }

    private void checkDeadlock(List<DeadlockSearch.Step> knot) {
        DeadlockSearch.Step first = knot.getFirst();
        Call finalize = DeadlockSearch.isCycle(knot) ? null : progress.finalizeOf(first.awaited());
        // Those have rules of their own.
        if (finalize != null
                && (first.operation().kind() == Kind.SEND || first.operation().kind() == Kind.COLLECTIVE)) return;
        List<Call> calls = new ArrayList<>(DeadlockSearch.callsOf(knot));
        List<String> text = new ArrayList<>();
        text.add(
                finalize == null
                        ? DeadlockSearch.whoWaits(knot)
                        : "rank " + first.call().rank() + " waits for a message that is never sent");
        for (DeadlockSearch.Step step : knot) {
            text.add(step.describe());
            explained.add(step.operation());
        }
        if (finalize != null) text.add("rank " + finalize.rank() + " has gone on to " + finalize.site());
        for (DeadlockSearch.Step step : knot) {
            if (step.operation().kind() == Kind.SEND || step.operation().kind() == Kind.COLLECTIVE) continue;
            List<Operation> misses = nearMisses(step.operation());
            for (Operation send : misses.subList(0, Math.min(misses.size(), MAX_NEAR_MISSES))) {
                text.add("nothing has received " + describe(send));
                calls.add(send.definition());
            }
            explained.addAll(misses);
        }
        if (finalize != null && calls.size() == 2) calls.add(finalize);
        mistakes.error(Rule.DEADLOCK, calls, () -> text);
    }

    /** The messages that differ from a receive in just one of source, destination, tag and communicator. */
    private List<Operation> nearMisses(Operation receive) {
        return unmatchedSends.values().stream()
                .flatMap(List::stream)
                .filter(send -> !explained.contains(send) && differences(receive, send) == 1)
                .toList();
    }

    private static int differences(Operation receive, Operation send) {
        return (send.peer() == receive.rank() ? 0 : 1)
                + (receive.postedPeer() == Operation.ANY || receive.postedPeer() == send.rank() ? 0 : 1)
                + (receive.postedTag() == Operation.ANY || receive.postedTag() == send.tag() ? 0 : 1)
                + (receive.knownGroup().context() == send.knownGroup().context() ? 0 : 1);
    }

    private static String describe(Operation send) {
        return "what rank " + send.rank() + " sends with " + Phrases.envelope(send) + " in " + Phrases.origin(send);
    }

    private void checkReceived(Operation send) {
        Call finalize = progress.finalizeOf(send.peer());
        if (finalize == null || explained.contains(send)) return;
        mistakes.add(
                Rule.UNRECEIVED_MESSAGE,
                true,
                List.of(send.definition().site(), finalize.site()),
                List.of(send.rank(), send.peer()),
                () -> List.of(
                        "a message with " + Phrases.envelope(send) + " is never received",
                        Phrases.sends(
                                send,
                                Objects.requireNonNull(send.sent()).blocks().getFirst()),
                        "rank " + send.peer() + " has gone on to " + finalize.site()));
    }

    private void checkRequests(RankReader rank, Call finalize) {
        String end = "rank " + finalize.rank() + " has gone on to " + finalize.site();
        for (Request request : rank.requests()) {
            if (request.operations().isEmpty() || arguments.isInvalid(request.madeBy())) continue;
            Operation operation = request.operations().getFirst();
            mistakes.error(Rule.UNFINISHED_REQUEST, List.of(operation.definition(), finalize), () -> {
                List<String> text = new ArrayList<>(List.of(
                        "a request is never completed",
                        "rank " + finalize.rank() + " starts it in " + Phrases.origin(operation),
                        end));
                Operation partner = operation.partner();
                if (partner != null && operation.isCertain())
                    text.add("its other end is in rank " + partner.rank() + ": " + Phrases.origin(partner));
                if (request.sharesHandle())
                    text.add(
                            "the library gave one handle to several requests, so which of them is left is only likely");
                return text;
            });
        }
        for (Operation claim : rank.claims()) {
            Operation send = claim.partner();
            mistakes.error(
                    Rule.UNRECEIVED_MESSAGE,
                    send == null ? List.of(claim.call()) : List.of(send.definition(), claim.call()),
                    () -> List.of(
                            "a message is probed for and never received",
                            "rank " + claim.rank() + " takes " + (send == null ? "it" : describe(send))
                                    + " out of the queue in " + claim.call().site(),
                            end));
        }
    }

    private void checkLeaks(RankReader rank) {
        int own = rank.log().rank();
        rank.handles().liveGroups().forEach(group -> {
            CallSite site = Objects.requireNonNull(group.madeAt());
            Rule rule = site.is(Trait.FILE)
                    ? Rule.LEAKED_FILE
                    : site.name().startsWith("MPI_Win") ? Rule.LEAKED_WINDOW : Rule.LEAKED_COMMUNICATOR;
            reportLeak(rule, own, site);
        });
        rank.handles()
                .liveTypes()
                .forEach(type -> reportLeak(Rule.LEAKED_DATATYPE, own, Objects.requireNonNull(type.madeAt())));
        for (Request request : rank.requests()) {
            if (request.operations().isEmpty())
                reportLeak(Rule.LEAKED_REQUEST, own, request.madeBy().site());
        }
    }

    private void reportLeak(Rule rule, int rank, CallSite site) {
        mistakes.add(
                rule,
                false,
                List.of(site),
                List.of(rank),
                () -> List.of(
                        "the " + rule.label().substring("leaked-".length()) + " from " + site + " is never freed"));
    }

    private void reportExit(RankReader rank) {
        Call last = rank.lastCall();
        int own = rank.log().rank();
        mistakes.add(
                Rule.MISSING_FINALIZE,
                true,
                List.of(),
                List.of(own),
                () -> List.of(
                        "rank " + own + " has exited without calling MPI_Finalize",
                        last == null ? "it made no call that is logged" : "its last logged call is " + last.site()));
    }
}
