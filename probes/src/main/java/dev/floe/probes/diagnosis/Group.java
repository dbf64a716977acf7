package dev.floe.probes.diagnosis;

import dev.floe.probes.model.CollectiveCall;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.StartedCollective;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One group, put together from what its members say of it. */
final class Group {
    /** The groups of one split share a context in the engine. */
    record Key(long context, String members) {
        static Key of(GroupState state) {
            return new Key(state.context(), state.members());
        }
    }

    /** A rank's own account of the group. */
    record Member(RankView view, GroupState state) {}

    private final List<Member> members = new ArrayList<>();
    private final NavigableMap<Long, Map<CollectiveCall, BitSet>> calls = new TreeMap<>();
    private final Map<Long, BitSet> late = new HashMap<>();
    private final Map<Integer, Integer> jobRanks = new HashMap<>();
    private final BitSet seen = new BitSet();
    private final BitSet firstSide = new BitSet();

    void add(RankView view, GroupState state) {
        members.add(new Member(view, state));
        seen.set(view.rank());
        firstSide.set(view.rank(), state.side() == 1);
        jobRanks.put(state.rank(), view.rank());
        if (state.sequence() > 0) note(state.sequence(), state.call(), view.rank());
        for (StartedCollective started : view.collectives()) {
            if (started.context() == state.context()) note(started.sequence(), started.call(), view.rank());
        }
        if (view.process().isNative()) return;
        // A rank of the engine shows an earlier call only in its pending requests, and in the messages that it left.
        List<QueueEntry> entries = view.queue().stream()
                .filter(entry -> entry.context() == state.context() + 1)
                .toList();
        Set<Long> open = new HashSet<>(Set.of(state.sequence()));
        for (QueueEntry entry : entries) {
            long number = CollectiveCall.numberOf(entry, state.sequence());
            if (entry.isUnexpected() || number <= 0) continue;
            open.add(number);
            note(number, CollectiveCall.of(entry), view.rank());
        }
        for (QueueEntry message : entries) {
            long number = CollectiveCall.numberOf(message, state.sequence());
            if (message.isUnexpected() && number > 0 && open.contains(number))
                note(number, CollectiveCall.of(message), message.peer());
        }
    }

    private void note(long number, CollectiveCall call, int rank) {
        if (call.name().isEmpty()
                || rank < 0
                || rank >= members.getFirst().view.process().size()) return;
        calls.computeIfAbsent(number, _ -> new LinkedHashMap<>())
                .computeIfAbsent(call.comparable(), _ -> new BitSet())
                .set(rank);
    }

    List<Member> members() {
        return members;
    }

    String describe() {
        // A name is each rank's own affair, and some may give none.
        return members.stream()
                .map(Member::state)
                .filter(state -> !state.name().isEmpty())
                .findFirst()
                .orElse(members.getFirst().state)
                .describe();
    }

    /** By the number of the collective, who is known to have called what. */
    NavigableMap<Long, Map<CollectiveCall, BitSet>> calls() {
        return calls;
    }

    /** Whether every member's account is here. */
    boolean isWhole() {
        return seen.cardinality() == members.getFirst().state.size();
    }

    /** The job ranks of all members, unless they are not known. */
    Optional<BitSet> ranks() {
        return isWhole() ? Optional.of(seen) : members.getFirst().state.jobRanks();
    }

    /** The ranks that can send to a member: in an intercommunicator, those of the other side. */
    Optional<BitSet> sendersTo(int rank) {
        if (!isWhole() || firstSide.isEmpty()) return ranks();
        BitSet senders = (BitSet) firstSide.clone();
        if (firstSide.get(rank)) senders.xor(seen);
        return Optional.of(senders);
    }

    /** The job rank of a rank of the group, or -1. */
    int jobRank(int rank) {
        return jobRanks.getOrDefault(rank, -1);
    }

    /** The members that are known not to have come to a collective. */
    BitSet late(long number) {
        return late.computeIfAbsent(number, _ -> {
            BitSet ranks = new BitSet();
            for (Member member : members) {
                boolean counted = !member.view.process().isNative() || member.view.countsMessages();
                if (counted && member.state.sequence() < number) ranks.set(member.view.rank());
            }
            return ranks;
        });
    }

    /** The members that keep a call from ending: those that are late, and those that called something else. */
    BitSet absentFrom(long number, CollectiveCall call) {
        BitSet absent = (BitSet) late(number).clone();
        calls.getOrDefault(number, Map.of()).forEach((other, ranks) -> {
            if (!other.equals(call.comparable())) absent.or(ranks);
        });
        return absent;
    }
}
