package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.QueueSchema.Operation;
import dev.floe.engine.schema.WaitSchema.Mode;
import dev.floe.probes.model.CollectiveCall;
import dev.floe.probes.model.QueueEntry;
import dev.floe.probes.model.Wait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The monitor's evidence: which requests have matched, and which collectives each rank has called.
 *
 * <p>A rank's counts change only when one of its calls begins or ends, so they stand still during a wait. The first of
 * some waiting ranks to go on must therefore be released by a message that is already counted, or by another rank.
 */
final class MessageEvidence implements Evidence {
    /** Far longer than any library takes to buffer a send. */
    private static final long PATIENCE_MILLIS = 500;

    /** For data whose size is not known, and for requests of which it is not known whether they have matched. */
    private static final long MORE_PATIENCE_MILLIS = 2000;

    /** 10 MB/s: slower than any network that MPI runs on. */
    private static final long BYTES_PER_MILLI = 10_000;

    /** Collectives that cannot end anywhere before every rank has come, if they carry data. */
    private static final Set<String> FROM_ALL = Set.of("allreduce", "allgather", "alltoall", "reduce_scatter_block");

    private static final Set<String> TO_ROOT = Set.of("reduce", "gather");
    private static final Set<String> FROM_ROOT = Set.of("bcast", "scatter");

    /** What the requests of one wait need. */
    private static final class Demands {
        /** Those that follow from MPI's rules. */
        final List<Need> proved = new ArrayList<>();
        /** Everyone who could help one of the requests to complete. */
        final BitSet helpers = new BitSet();

        long patience = PATIENCE_MILLIS;
        boolean open;
        /** Some open request may complete without anyone's help, as a buffered send does. */
        boolean unproved;

        /** Of some request it is not known whether it has matched, and it is taken as open. */
        boolean doubtful;

        boolean moving;
        boolean unknown;
    }

    private final WaitGraph graph;
    private final Certainty certainty;
    private final BitSet everyone = new BitSet();
    private final BitSet notFinalizing = new BitSet();
    private final Map<Need, Long> quietMillis = new HashMap<>();

    MessageEvidence(WaitGraph graph, Certainty certainty) {
        this.graph = graph;
        this.certainty = certainty;
        everyone.set(0, graph.job().size());
        everyone.stream().filter(rank -> !graph.hasLeft(rank)).forEach(notFinalizing::set);
    }

    @Override
    public boolean covers(RankView view) {
        return view.countsMessages() || (view.process().isNative() && certainty == Certainty.POSSIBLE);
    }

    @Override
    public List<Stall> holding(RankView view) {
        if (certainty == Certainty.POSSIBLE)
            return Stream.concat(view.stalls().stream(), view.polls().stream()).toList();
        return view.mayHaveFreeThread() ? List.of() : view.stalls();
    }

    @Override
    public List<Need> needs(RankView view, Stall stall) {
        Wait wait = stall.waiting();
        if (!wasThereBefore(view, wait)) return List.of();
        if (wait.mode() == Mode.FINAL) return notFinalizing.isEmpty() ? List.of() : List.of(Need.allOf(notFinalizing));

        Demands demands = new Demands();
        for (QueueEntry entry : stall.entries()) add(view, entry, stall.polled(), demands);
        // A rank that has only just come to its call may still be taking in what another has tried to send for long.
        if (certainty == Certainty.OBSERVED && wait.triedMillis() < PATIENCE_MILLIS) return List.of();

        List<Need> needs = new ArrayList<>(wait.mode() == Mode.ALL ? demands.proved : List.of());
        // If the wait goes on, one of its requests is not complete, and that can only be an open one.
        boolean provedOpen = wait.mode() == Mode.ANY && !demands.unproved;
        boolean mayEnd = !demands.open || demands.unknown || (wait.mode() == Mode.ANY && demands.moving);
        if (!mayEnd && (provedOpen || hasHadTime(stall, demands))) needs.add(Need.anyOf(demands.helpers));
        return needs;
    }

    /** Whether all that was under way for a wait must have arrived, since its helpers last began or ended a call. */
    private boolean hasHadTime(Stall stall, Demands demands) {
        if (certainty == Certainty.PROVED) return false;
        if (certainty == Certainty.EXPECTED || stall.polled()) return true;
        long quiet = quietMillis.computeIfAbsent(
                Need.anyOf(demands.helpers),
                helpers -> helpers.ranks().stream()
                        .boxed()
                        .flatMap(rank -> graph.rank(rank).stream())
                        .flatMap(view ->
                                view.calls().stream().map(call -> view.process().millisIn(call)))
                        .min(Long::compare)
                        .orElse(0L));
        return stall.waiting().triedMillis() >= PATIENCE_MILLIS && Math.min(quiet, stall.millis()) >= demands.patience;
    }

    private boolean wasThereBefore(RankView view, Wait wait) {
        if (graph.earlier().isEmpty()) return true;
        return graph.earlier(view.rank()).stream()
                .flatMap(before -> before.calls().stream())
                .anyMatch(old -> old.id() == wait.id() && old.mode() == wait.mode());
    }

    private void add(RankView view, QueueEntry entry, boolean polled, Demands demands) {
        if (entry.isWholeCollective()) {
            addCollective(view, entry, demands);
        } else if (entry.step().equals(QueueEntry.TRANSFERRING)) {
            // Its data may still need the peer's help.
            if (!polled) demands.helpers.or(partners(view, entry));
            demands.moving = true;
            demands.patience += millisToCarry(entry);
        } else if (entry.step().equals(QueueEntry.UNMATCHED)) {
            addOpen(partners(view, entry), entry.operation() != Operation.SEND, demands);
        } else if (certainty == Certainty.POSSIBLE) {
            demands.patience += (demands.doubtful ? 0 : MORE_PATIENCE_MILLIS) + millisToCarry(entry);
            demands.doubtful = true;
            addOpen(partners(view, entry), false, demands);
        } else {
            demands.unknown = true;
        }
    }

    private BitSet partners(RankView view, QueueEntry entry) {
        if (entry.peer() >= 0 && entry.peer() < graph.job().size())
            return Need.of(entry.peer()).ranks();
        return graph.group(view, entry.context())
                .flatMap(group -> group.sendersTo(view.rank()))
                .orElse(everyone);
    }

    private static void addOpen(BitSet partners, boolean proved, Demands demands) {
        demands.open = true;
        demands.helpers.or(partners);
        if (proved) demands.proved.add(Need.anyOf(partners));
        else demands.unproved = true;
    }

    private static long millisToCarry(QueueEntry entry) {
        return entry.bytes() < 0 ? MORE_PATIENCE_MILLIS : entry.bytes() / BYTES_PER_MILLI;
    }

    private void addCollective(RankView view, QueueEntry entry, Demands demands) {
        Group group = graph.group(view, entry.context()).orElse(null);
        BitSet absent = group == null ? new BitSet() : group.absentFrom(entry.ordinal(), CollectiveCall.of(entry));
        if (group == null || absent.isEmpty()) {
            // Once all have come, it may take any time: it may write a file, or apply a slow operation.
            demands.unknown = true;
            return;
        }
        BitSet needed = indispensable(view, entry, group);
        if (!needed.isEmpty()) demands.proved.add(Need.allOf(needed));
        // Which of the members it really waits for depends on the library's algorithm.
        demands.open = true;
        demands.unproved = true;
        demands.helpers.or(group.ranks().orElse(everyone));
        demands.patience += millisToCarry(entry);
    }

    /** The late members without which no algorithm can end the call in this rank. */
    private static BitSet indispensable(RankView view, QueueEntry entry, Group group) {
        BitSet late = group.late(entry.ordinal());
        if (group.members().getFirst().state().side() != 0) return new BitSet();
        String name = entry.origin().call().replaceFirst("^MPI_I?", "").toLowerCase(Locale.ROOT);
        int root = group.jobRank(entry.root());
        if (name.equals("barrier")) return late;
        if (entry.bytes() <= 0) return new BitSet();
        if (FROM_ALL.contains(name) || (TO_ROOT.contains(name) && root == view.rank())) return late;
        return FROM_ROOT.contains(name) && root >= 0 && late.get(root)
                ? Need.of(root).ranks()
                : new BitSet();
    }
}
