package dev.floe.probes.diagnosis;

import dev.floe.engine.os.Text;
import dev.floe.probes.model.CollectiveCall;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Ranks of a group that are in different collectives, give different roots, or have not come to one. */
final class CollectiveRule implements Rule {
    private record GroupName(long context, String members) {
        String describe() {
            return context == 0 ? "the job" : "the group of ranks " + members;
        }
    }

    private record Member(RankView view, GroupState group) {}

    @Override
    public List<Finding> apply(WaitGraph graph) {
        Map<GroupName, List<Member>> groups = new LinkedHashMap<>();
        for (RankView view : graph.ranks()) {
            for (GroupState group : view.groups()) {
                groups.computeIfAbsent(new GroupName(group.context(), group.members()), _ -> new ArrayList<>())
                        .add(new Member(view, group));
            }
        }
        List<Finding> findings = new ArrayList<>();
        groups.forEach((name, members) -> mismatch(name, members)
                .or(() -> latecomers(graph, name, members))
                .ifPresent(findings::add));
        return findings;
    }

    // Only the first disagreement is told, since the later ones follow from it.
    private static Optional<Finding> mismatch(GroupName name, List<Member> members) {
        Map<Long, Map<CollectiveCall, Set<Integer>>> callsByNumber = new TreeMap<>();
        for (Member member : members) {
            GroupState group = member.group;
            if (group.sequence() == 0) continue;
            Map<CollectiveCall, Set<Integer>> calls =
                    callsByNumber.computeIfAbsent(group.sequence(), _ -> new LinkedHashMap<>());
            calls.computeIfAbsent(group.call(), _ -> new TreeSet<>()).add(member.view.rank());
            // A rank that has gone on shows what it called only in the messages that it left.
            for (QueueEntry message : member.view.queue()) {
                if (message.isUnexpected()
                        && message.context() == group.context() + 1
                        && CollectiveCall.isNumber(message, group.sequence())) {
                    calls.computeIfAbsent(CollectiveCall.of(message), _ -> new TreeSet<>())
                            .add(message.peer());
                }
            }
        }
        return callsByNumber.entrySet().stream()
                .filter(calls -> calls.getValue().size() > 1)
                .findFirst()
                .map(calls -> mismatch(name, calls.getKey(), calls.getValue(), members));
    }

    private static Finding mismatch(
            GroupName name, long number, Map<CollectiveCall, Set<Integer>> calls, List<Member> members) {
        boolean sameKind =
                calls.keySet().stream().map(CollectiveCall::name).distinct().count() == 1;
        String called = calls.entrySet().stream()
                .limit(4)
                .map(call ->
                        Text.ranks(call.getValue()) + " called " + call.getKey().describe())
                .collect(Collectors.joining("; "));
        return new Finding(
                sameKind ? "root-mismatch" : "collective-mismatch",
                Verdict.WAITING,
                calls.values().stream().flatMap(Set::stream).toList(),
                (sameKind ? "the roots differ in" : "the ranks disagree on") + " collective " + number + " of "
                        + name.describe() + ": " + called,
                waits(members),
                "Every rank of a group must call the same collectives, in the same order and with the same root.");
    }

    private static Optional<Finding> latecomers(WaitGraph graph, GroupName name, List<Member> members) {
        Optional<GroupState> awaited = members.stream()
                .filter(member -> member.group.active() && !member.view.stalls().isEmpty())
                .map(Member::group)
                .min(Comparator.comparingLong(GroupState::sequence));
        if (awaited.isEmpty()) return Optional.empty();
        List<Member> late = members.stream()
                .filter(member -> member.group.sequence() < awaited.get().sequence())
                .toList();
        List<Integer> ranks = late.stream().map(member -> member.view.rank()).toList();
        if (late.isEmpty()) return Optional.empty();
        return Optional.of(new Finding(
                "collective-awaited",
                Verdict.WAITING,
                ranks,
                Words.ranks(ranks, "has", "have") + " not come to "
                        + awaited.get().call().describe() + ", collective "
                        + awaited.get().sequence() + " of " + name.describe(),
                waits(late),
                "It ends only when every rank has called it. 'floe stacks "
                        + graph.job().name() + ":" + ranks.getFirst() + "' shows where that rank is."));
    }

    private static List<String> waits(List<Member> members) {
        return members.stream()
                .flatMap(member -> member.view.stalls().stream())
                .map(Stall::describe)
                .toList();
    }
}
