package dev.floe.probes.calls;

import dev.floe.probes.calls.Operation.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Pairs sends with receives, and gathers collectives. Messages do not overtake, so the nth receive that got a message
 * with some source and tag got the nth such message. That holds in whichever order the ranks are replayed.
 */
public final class Matching {
    private static final int MAX_DOUBTFUL = 256;

    private record Channel(long context, int source, int destination, int tag) {}

    private record Meeting(long context, int firstMember, long series, long sequence) {}

    private final Replay.Listener listener;
    private final IntConsumer wake;
    /** Each holds either sends, or receives and probes. */
    private final Map<Channel, ArrayDeque<Operation>> channels = new LinkedHashMap<>();

    private final Map<Meeting, Collective> meetings = new LinkedHashMap<>();
    /** By the rank that receives. They stay out of the channels, where they may have taken or added a message. */
    private final Map<Integer, List<Operation>> doubtful = new HashMap<>();

    private long pending;

    /** @param wake is told the ranks of the operations that have been matched */
    Matching(Replay.Listener listener, IntConsumer wake) {
        this.listener = listener;
        this.wake = wake;
    }

    long pending() {
        return pending;
    }

    void post(Operation operation) {
        Communicator group = operation.group();
        if (group == null) return;
        Operation claim = operation.claim;
        if (operation.kind() == Kind.COLLECTIVE) {
            gather(operation, group);
        } else if (claim != null) {
            if (claim.partner == null) claim.claim = operation;
            else pair(claim.partner, operation);
        } else if (operation.isUnmatched() && !operation.isDoubtful) {
            if (!doubtful.isEmpty()) weighDoubts(operation);
            enqueue(operation, group);
        } else if (operation.isUnmatched() && takes(operation)) {
            List<Operation> others = doubtful.computeIfAbsent(receiverOf(operation), _ -> new ArrayList<>());
            if (others.size() < MAX_DOUBTFUL) others.add(operation);
        }
    }

    private static int receiverOf(Operation operation) {
        return operation.kind() == Kind.SEND ? operation.peer : operation.rank();
    }

    private static boolean takes(Operation operation) {
        return operation.call().site().role() != CallSite.Role.PROBE;
    }

    /** Whether a doubtful operation may have taken or added a message in its channel. */
    public boolean isInDoubt(Operation operation) {
        List<Operation> others =
                doubtful.isEmpty() ? List.of() : doubtful.getOrDefault(receiverOf(operation), List.of());
        if (others.size() == MAX_DOUBTFUL) return true;
        for (Operation other : others) {
            if (other != operation && (other.partner == null || !other.isCertain) && mayShareChannel(operation, other))
                return true;
        }
        return false;
    }

    /** A doubtful receive changes only what later receives get, and a doubtful send only who gets later sends. */
    private void weighDoubts(Operation operation) {
        List<Operation> others = doubtful.getOrDefault(receiverOf(operation), List.of());
        if (others.size() == MAX_DOUBTFUL) operation.isCertain = false;
        for (Operation other : others) {
            if ((other.kind() == Kind.SEND) != (operation.kind() == Kind.SEND) || !mayShareChannel(operation, other))
                continue;
            operation.isCertain = false;
            other.isOvertaken = true;
        }
    }

    private static boolean mayShareChannel(Operation one, Operation other) {
        return one.knownGroup().context() == other.knownGroup().context()
                && mayBeSame(senderOf(one), senderOf(other))
                && mayBeSame(one.tag, other.tag);
    }

    static boolean mayBeSame(int one, int other) {
        return one == other || one == Operation.ANY || other == Operation.ANY;
    }

    private static int senderOf(Operation operation) {
        return operation.kind() == Kind.SEND ? operation.rank() : operation.peer;
    }

    private void enqueue(Operation operation, Communicator group) {
        Channel channel = new Channel(group.context(), senderOf(operation), receiverOf(operation), operation.tag);
        ArrayDeque<Operation> queue = channels.computeIfAbsent(channel, _ -> new ArrayDeque<>(2));
        boolean sends = operation.kind() == Kind.SEND;
        boolean isTaken = false;
        while (!isTaken && !queue.isEmpty() && (queue.getFirst().kind() == Kind.SEND) != sends) {
            Operation first = queue.getFirst();
            boolean takes = takes(sends ? first : operation);
            if (sends || takes) {
                queue.removeFirst();
                pending--;
            }
            isTaken = takes || !sends;
            pair(sends ? operation : first, sends ? first : operation);
        }
        if (!isTaken) {
            queue.add(operation);
            pending++;
        }
        if (queue.isEmpty()) channels.remove(channel);
    }

    private void pair(Operation send, Operation receive) {
        receive.partner = send;
        receive.isCertain &= send.isCertain;
        if (takes(receive)) {
            send.partner = receive;
            send.isCertain = receive.isCertain;
        }
        listener.matched(send, receive);
        wake.accept(send.rank());
        wake.accept(receive.rank());
        if (receive.kind() == Kind.PROBE && receive.claim != null) pair(send, receive.claim);
    }

    private void gather(Operation operation, Communicator group) {
        Meeting meeting = new Meeting(group.context(), group.member(0), operation.series, operation.sequence);
        Collective collective = meetings.get(meeting);
        if (collective == null) {
            collective = new Collective(group, operation.sequence);
            meetings.put(meeting, collective);
            pending += group.size();
        }
        collective.add(operation, group.ownIndex());
        if (!collective.isComplete()) return;
        meetings.remove(meeting);
        pending -= group.size();
        listener.gathered(collective);
        for (Operation member : collective.members()) wake.accept(member.rank());
    }

    /**
     * At the end, gives each wildcard without a status the earliest message that is left for it. A job that a long
     * message has aborted ends in that way.
     */
    void settle(IntPredicate hasWholeLog) {
        if (doubtful.isEmpty()) return;
        Map<Integer, List<Operation>> left = unmatched().stream()
                .filter(send -> send.kind() == Kind.SEND)
                .sorted(Comparator.comparingLong(
                        send -> send.call().startedAt() + send.call().log().clockOffset()))
                .collect(Collectors.groupingBy(Operation::peer));
        doubtful.forEach((rank, receives) -> {
            boolean isClear = receives.size() < MAX_DOUBTFUL
                    && hasWholeLog.test(rank)
                    && receives.stream().noneMatch(one -> one.mayBeCancelled);
            for (Operation receive : receives) {
                if (receive.mayBeCancelled) continue;
                List<Operation> choices = left.getOrDefault(rank, List.of()).stream()
                        .filter(send -> send.partner == null && receive.accepts(send))
                        .toList();
                if (choices.isEmpty()) continue;
                Communicator group = receive.knownGroup();
                // While a receive is pending, any message that it accepts may be the one.
                isClear &= !receive.isOvertaken
                        && (!receive.mayBeComplete
                                || choices.stream()
                                        .allMatch(send -> send.rank()
                                                == choices.getFirst().rank()))
                        && (receive.peer != Operation.ANY
                                || IntStream.range(0, group.peerCount())
                                        .map(group::peer)
                                        .allMatch(hasWholeLog));
                receive.isCertain &= isClear;
                pair(choices.getFirst(), receive);
            }
        });
    }

    /** The sends, receives and probes that have no partner, without the doubtful ones. */
    public List<Operation> unmatched() {
        return channels.values().stream()
                .flatMap(ArrayDeque::stream)
                .filter(Operation::isUnmatched)
                .toList();
    }

    /** Those that some member has not come to. */
    public List<Collective> incomplete() {
        return List.copyOf(meetings.values());
    }
}
