package dev.floe.probes.strict;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Communicator;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Replay.Progress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, among ranks that wait, those that nothing can free. */
final class DeadlockSearch {
    /** A rank's wait for all of some operations, or for any one. None of them is matched. */
    record Waiter(Call call, List<Operation> operations, boolean isForAny) {}

    /** One rank that waits for another. */
    record Step(Call call, Operation operation, int awaited) {
        String describe() {
            String what = switch (operation.kind()) {
                case SEND -> "the receive of " + Phrases.envelope(operation);
                case COLLECTIVE -> "rank " + awaited + " to join it on " + operation.group();
                default -> Phrases.envelope(operation);
            };
            return "rank " + call.rank() + " waits in " + call.site() + " for " + what
                    + (operation.call() == call ? "" : " (" + Phrases.origin(operation) + ")");
        }
    }

    private final Map<Integer, Waiter> stuck = new LinkedHashMap<>();
    private final Progress progress;

    /** A rank that is neither among the waiters nor in {@code MPI_Finalize} may do anything. */
    DeadlockSearch(List<Waiter> waiters, Progress progress) {
        this.progress = progress;
        for (Waiter waiter : waiters) stuck.put(waiter.call.rank(), waiter);
        boolean freedSome = true;
        while (freedSome) freedSome = stuck.values().removeIf(waiter -> stepOf(waiter) == null);
    }

    private boolean isStuck(int rank) {
        return stuck.containsKey(rank) || progress.finalizeOf(rank) != null;
    }

    /** Gives nothing if the wait may end. */
    private @Nullable Step stepOf(Waiter waiter) {
        Step found = null;
        for (Operation operation : waiter.operations) {
            int awaited = stuckRankFor(operation);
            if (awaited < 0 && waiter.isForAny) return null;
            if (awaited >= 0 && found == null) found = new Step(waiter.call, operation, awaited);
            if (found != null && !waiter.isForAny) break;
        }
        return found;
    }

    private int stuckRankFor(Operation operation) {
        Collective collective = operation.collective();
        if (collective != null)
            return collective.missingRanks().stream()
                    .filter(this::isStuck)
                    .findFirst()
                    .orElse(-1);
        if (operation.postedPeer() != Operation.ANY)
            return isStuck(operation.postedPeer()) ? operation.postedPeer() : -1;
        Communicator group = operation.knownGroup();
        int chosen = operation.rank();
        for (int i = 0; i < group.peerCount(); i++) {
            int peer = group.peer(i);
            if (!isStuck(peer)) return -1;
            if (peer != operation.rank()
                    && (chosen == operation.rank() || (stuck.containsKey(peer) && !stuck.containsKey(chosen))))
                chosen = peer;
        }
        return chosen;
    }

    /** The causes: each is a cycle, or one step to a rank in {@code MPI_Finalize}. Ranks that only wait behind them are left out. */
    List<List<Step>> knots() {
        List<List<Step>> knots = new ArrayList<>();
        Set<Integer> seen = new HashSet<>();
        for (int start : stuck.keySet()) {
            List<Step> path = new ArrayList<>();
            int rank = start;
            while (stuck.containsKey(rank) && seen.add(rank)) {
                path.add(Objects.requireNonNull(stepOf(Objects.requireNonNull(stuck.get(rank)))));
                rank = path.getLast().awaited;
            }
            int end = rank;
            List<Step> knot = stuck.containsKey(end)
                    ? path.stream().dropWhile(step -> step.call.rank() != end).toList()
                    : List.of(path.getLast());
            if (!knot.isEmpty()) knots.add(knot);
        }
        return knots;
    }

    static boolean isCycle(List<Step> knot) {
        return knot.getLast().awaited == knot.getFirst().call.rank();
    }

    /** The calls that wait, and those that started what they wait for. */
    static List<Call> callsOf(List<Step> knot) {
        return knot.stream()
                .flatMap(step -> Stream.of(step.operation.definition(), step.call))
                .toList();
    }

    static String whoWaits(List<Step> cycle) {
        return Text.ranks(cycle.stream().map(step -> step.call.rank()).toList())
                + (cycle.size() == 1 ? " waits for itself" : " wait for each other");
    }
}
