package dev.floe.probes.strict;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Buffer;
import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallLogFormat.ListName;
import dev.floe.probes.calls.CallLogFormat.Trait;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Communicator;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import dev.floe.probes.calls.Parameter;
import dev.floe.probes.calls.Replay.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks that the members of a collective agree. Only the first difference in each is reported. */
final class CollectiveCheck {
    private final Mistakes mistakes;
    private final ArgumentCheck arguments;
    private final TransferCheck transfers;
    private final Set<Long> outOfStep = new HashSet<>();

    CollectiveCheck(Mistakes mistakes, ArgumentCheck arguments, TransferCheck transfers) {
        this.mistakes = mistakes;
        this.arguments = arguments;
        this.transfers = transfers;
    }

    /** Whether it is a collective on a group whose members have got out of step. Nothing there means anything any more. */
    boolean isOutOfStep(Operation operation) {
        return !outOfStep.isEmpty()
                && operation.kind() == Kind.COLLECTIVE
                && outOfStep.contains(operation.knownGroup().context());
    }

    /** Compares the members that have come. */
    void check(Collective collective) {
        List<Operation> members = collective.members();
        Operation first = members.getFirst();
        // A persistent collective was checked when it was made.
        if (isOutOfStep(first) || first.definition() != first.call()) return;
        CallSite site = first.call().site();
        int invalid = 0;
        for (Operation member : members) {
            if (!member.call().site().name().equals(site.name())) {
                outOfStep.add(collective.group().context());
                report(Rule.COLLECTIVE_MISMATCH, "make different calls as", collective, Phrases::origin);
                return;
            }
            if (arguments.isInvalid(member)) invalid++;
        }
        // A rank whose call was refused may try again, or go on.
        if (invalid > 0
                && invalid < collective.group().size()
                && members.stream().anyMatch(Operation::isWithdrawn))
            outOfStep.add(collective.group().context());
        if (invalid > 0 || !site.has(Parameter.DATA) || !site.has(Parameter.COMM)) return;
        if (site.has(Parameter.ROOT) && !haveOneRoot(collective, members)) {
            report(
                    Rule.ROOT_MISMATCH,
                    "name different roots in",
                    collective,
                    member -> "root " + root(member) + " in " + Phrases.origin(member));
        } else if (site.has(Parameter.OP)) {
            checkReduction(
                    collective,
                    members.stream()
                            .filter(member -> member.sent() != null || member.received() != null)
                            .toList());
        } else if (site.is(Trait.NEIGHBORS)) {
            checkNeighbors(collective, members);
        } else {
            checkBlocks(members);
        }
    }

    /** At the end, for one that some members have not come to. */
    void checkMissing(Collective collective, Progress progress) {
        List<Operation> members = collective.members();
        List<Call> gone = collective.missingRanks().stream()
                .map(progress::finalizeOf)
                .filter(Objects::nonNull)
                .toList();
        if (gone.isEmpty() || isOutOfStep(members.getFirst())) return;
        outOfStep.add(collective.group().context());
        if (members.stream().allMatch(arguments::isInvalid)) return;
        mistakes.error(
                Rule.MISSING_COLLECTIVE,
                Stream.concat(members.stream().map(Operation::call), gone.stream())
                        .toList(),
                () -> {
                    String ranks = Text.ranks(gone.stream().map(Call::rank).toList());
                    List<String> text = new ArrayList<>(Phrases.byRanks(
                            ranks + " never called "
                                    + members.getFirst().definition().site().name() + ", collective "
                                    + collective.sequence() + " on " + collective.group(),
                            members,
                            Phrases::origin));
                    text.add(1, ranks + ": " + gone.getFirst().site());
                    return text;
                });
    }

    private void report(Rule rule, String what, Collective collective, Function<Operation, String> text) {
        List<Operation> members = collective.members();
        mistakes.error(
                rule,
                Phrases.definitions(members),
                () -> Phrases.byRanks(
                        "the ranks " + what + " collective " + collective.sequence() + " on " + collective.group(),
                        members,
                        text));
    }

    private static String root(Operation member) {
        int root = member.call().integer(Parameter.ROOT);
        return root >= 0 ? Integer.toString(root) : member.peer() == Operation.NOBODY ? "MPI_PROC_NULL" : "MPI_ROOT";
    }

    private static boolean haveOneRoot(Collective collective, List<Operation> members) {
        Communicator group = collective.group();
        int root = members.stream().mapToInt(Operation::peer).max().orElseThrow();
        if (root == Operation.NOBODY) return !collective.isComplete();
        int index = group.isInter()
                ? IntStream.range(0, group.size())
                        .filter(i -> group.member(i) == root)
                        .findFirst()
                        .orElse(0)
                : 0;
        for (Operation member : members) {
            boolean namesIt = member.rank() == root || peerNumber(member, index) >= 0;
            if (member.peer() != (namesIt ? root : Operation.NOBODY)) return false;
        }
        return true;
    }

    /** The number by which one member knows another, or -1 if both are on one side of an intercommunicator. */
    private static int peerNumber(Operation member, int index) {
        int number = index - member.knownGroup().firstPeer();
        return number >= 0 && number < member.knownGroup().peerCount() ? number : -1;
    }

    /** The program's own operations have handles that differ from rank to rank, and so count as one. */
    private static String operation(Operation member) {
        return Objects.requireNonNullElse(
                member.call().handles().operation(member.call().word(Parameter.OP)), "the program's own operation");
    }

    private static Block operand(Operation member) {
        return Objects.requireNonNull(member.sent() != null ? member.sent() : member.received())
                .blocks()
                .getFirst();
    }

    private void checkReduction(Collective collective, List<Operation> members) {
        if (members.isEmpty()) return;
        Operation first = members.getFirst();
        for (Operation member : members) {
            if (!operation(member).equals(operation(first))) {
                report(
                        Rule.OPERATION_MISMATCH,
                        "pass different operations in",
                        collective,
                        one -> operation(one) + " in " + Phrases.origin(one));
                return;
            }
        }
        for (Operation member : members) {
            // The two sides of an intercommunicator share out the result each in its own way.
            Operation fellow =
                    member.knownGroup().firstPeer() == first.knownGroup().firstPeer() ? first : members.getLast();
            if (!Arrays.equals(
                    member.call().values(Parameter.COUNTS), fellow.call().values(Parameter.COUNTS))) {
                report(
                        Rule.COUNT_MISMATCH,
                        "pass different counts in",
                        collective,
                        one -> counts(one) + " in " + Phrases.origin(one));
                return;
            }
            if (!transfers.check(first, operand(first), member, operand(member))) return;
        }
    }

    private static String counts(Operation member) {
        long[] counts = member.call().values(Parameter.COUNTS);
        return Arrays.stream(counts)
                .limit(16)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "counts ", counts.length > 16 ? ", ..." : ""));
    }

    private void checkBlocks(List<Operation> members) {
        List<Operation> senders = new ArrayList<>();
        List<Operation> receivers = new ArrayList<>();
        CallSite site = members.getFirst().call().site();
        for (Operation member : members) {
            if (member.sent() != null || (member.isInPlace() && !site.has(Parameter.ROOT))) senders.add(member);
            if (member.received() != null) receivers.add(member);
        }
        boolean isUniform = !site.has(Parameter.COUNTS) && !site.has(Parameter.ROOMS);
        for (int i = 0; i < senders.size(); i++) {
            // Where all blocks are alike, it is enough to compare each rank with one of either side.
            boolean meetsAll = !isUniform || i == 0 || i == senders.size() - 1 || receivers.size() < 2;
            for (Operation receiver : meetsAll ? receivers : List.of(receivers.getFirst(), receivers.getLast())) {
                Operation sender = senders.get(i);
                int target = peerNumber(sender, receiver.knownGroup().ownIndex());
                int source = peerNumber(receiver, sender.knownGroup().ownIndex());
                if (target >= 0 && source >= 0 && !agree(sender, target, receiver, source)) return;
            }
        }
    }

    private boolean agree(Operation sender, int target, Operation receiver, int source) {
        Buffer from = sender.isInPlace() && sender.sent() == null ? sender.received() : sender.sent();
        Buffer into = receiver.received();
        if (from == null || into == null) return true;
        boolean sendsOwnBlock =
                sender.isInPlace() && sender.call().site().pattern().contains("gather");
        Block sent = from.blockFor(sendsOwnBlock ? sender.knownGroup().ownIndex() : target);
        Block room = into.blockFor(source);
        return sent == null || room == null || transfers.check(sender, sent, receiver, room);
    }

    /** Libraries differ in how they pair several edges between the same two ranks, so those are left out. */
    private void checkNeighbors(Collective collective, List<Operation> members) {
        for (Operation sender : members) {
            long[] targets = sender.call().values(ListName.TARGETS);
            for (int target = 0; target < targets.length; target++) {
                if (targets[target] < 0
                        || targets[target] >= collective.group().size()
                        || onlyPlace(targets, targets[target]) < 0) continue;
                Operation receiver = collective.member((int) targets[target]);
                if (receiver == null) continue;
                int source = onlyPlace(
                        receiver.call().values(ListName.SOURCES),
                        sender.knownGroup().ownIndex());
                if (source >= 0 && !agree(sender, target, receiver, source)) return;
            }
        }
    }

    private static int onlyPlace(long[] ranks, long rank) {
        int place = -1;
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] == rank && place >= 0) return -1;
            if (ranks[i] == rank) place = i;
        }
        return place;
    }
}
