package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Group.Member;
import dev.floe.probes.model.CollectiveCall;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.StartedCollective;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranks of a group that are in different collectives, give different roots, or have not come to one. */
final class CollectiveRule implements Rule {
    private static final int MAX_CALLS_SHOWN = 4;

    @Override
    public List<Finding> apply(WaitGraph graph) {
        return graph.groups().stream()
                .flatMap(group -> mismatch(group).or(() -> latecomers(graph, group)).stream())
                .toList();
    }

    // Only the first disagreement is told, since the later ones follow from it.
    private static Optional<Finding> mismatch(Group group) {
        return group.calls().entrySet().stream()
                .filter(calls -> calls.getValue().size() > 1)
                .findFirst()
                .map(calls -> mismatch(group, calls.getKey(), calls.getValue()));
    }

    private static Finding mismatch(Group group, long number, Map<CollectiveCall, BitSet> calls) {
        boolean sameKind =
                calls.keySet().stream().map(CollectiveCall::name).distinct().count() == 1;
        String called = calls.entrySet().stream()
                .limit(MAX_CALLS_SHOWN)
                .map(call -> Text.ranks(call.getValue().stream().boxed().toList()) + " called "
                        + call.getKey().describe() + where(group, number, call.getValue()))
                .collect(Collectors.joining("; "));
        return new Finding(
                sameKind ? "root-mismatch" : "collective-mismatch",
                Verdict.WAITING,
                calls.values().stream().flatMapToInt(BitSet::stream).boxed().toList(),
                (sameKind ? "the roots differ in" : "the ranks disagree on") + " collective " + number + " of "
                        + group.describe() + ": " + called,
                doings(group.members()),
                "Every rank of a group must call the same collectives, in the same order and with the same root.");
    }

    private static String where(Group group, long number, BitSet callers) {
        List<String> places = group.members().stream()
                .filter(member -> callers.get(member.view().rank()))
                .flatMap(member -> member.view().collectives().stream()
                        .filter(started ->
                                started.context() == member.state().context() && started.sequence() == number))
                .map(StartedCollective::location)
                .filter(place -> !place.isEmpty())
                .distinct()
                .limit(2)
                .toList();
        return places.isEmpty() ? "" : " at " + places.getFirst() + (places.size() > 1 ? " and elsewhere" : "");
    }

    private static Optional<Finding> latecomers(WaitGraph graph, Group group) {
        Optional<Awaited> first = group.members().stream()
                .filter(member ->
                        member.state().active() || !member.view().process().isNative())
                .flatMap(CollectiveRule::awaited)
                .min(Comparator.comparingLong(Awaited::number));
        if (first.isEmpty()) return Optional.empty();
        BitSet late = group.late(first.get().number);
        List<Integer> ranks = late.stream().boxed().toList();
        if (ranks.isEmpty()) return Optional.empty();
        return Optional.of(new Finding(
                "collective-awaited",
                Verdict.WAITING,
                ranks,
                Phrases.ranks(ranks, "has", "have") + " not come to "
                        + first.get().call.describe() + ", collective " + first.get().number + " of "
                        + group.describe(),
                doings(group.members().stream()
                        .filter(member -> late.get(member.view().rank()))
                        .toList()),
                "It ends only when every rank has called it. 'floe stacks "
                        + graph.job().name() + ":" + ranks.getFirst() + "' shows where that rank is."));
    }

    private record Awaited(long number, CollectiveCall call) {}

    private static Stream<Awaited> awaited(Member member) {
        GroupState state = member.state();
        RankView view = member.view();
        Stream<QueueEntry> entries =
                Stream.concat(view.stalls().stream(), view.polls().stream()).flatMap(stall -> stall.entries().stream());
        if (view.process().isNative()) {
            return entries.filter(entry -> entry.isWholeCollective() && entry.context() == state.context())
                    .map(entry -> new Awaited(entry.ordinal(), CollectiveCall.of(entry)));
        }
        Stream<Awaited> started = entries.filter(entry -> entry.context() == state.context() + 1)
                .map(entry -> new Awaited(CollectiveCall.numberOf(entry, state.sequence()), CollectiveCall.of(entry)));
        boolean isBlockedInIt = state.active() && !view.stalls().isEmpty();
        return isBlockedInIt ? Stream.of(new Awaited(state.sequence(), state.call())) : started;
    }

    private static List<String> doings(List<Member> members) {
        return members.stream()
                .map(Member::view)
                .flatMap(view -> view.stalls().isEmpty()
                        ? Phrases.lastSeen(view)
                        : view.stalls().stream().map(Stall::describe))
                .toList();
    }
}
