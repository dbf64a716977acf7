package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.ProcessSchema;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Ranks that are dead, frozen or stopped, and who waits for them. */
final class PhaseRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Finding> findings = new ArrayList<>();
        for (Phase phase : List.of(Phase.FROZEN, Phase.DEAD, Phase.STOPPED)) {
            List<RankView> views = graph.ranks().stream()
                    .filter(view ->
                            view.process().phase() == phase && !view.process().hasEndedWithLeaks())
                    .toList();
            if (!views.isEmpty()) findings.add(finding(graph, phase, views));
        }
        return findings;
    }

    private static Finding finding(WaitGraph graph, Phase phase, List<RankView> views) {
        List<Integer> ranks = views.stream().map(RankView::rank).toList();
        Set<String> evidence = new LinkedHashSet<>();
        for (RankView view : views) {
            evidence.add(describe(view.process()));
            evidence.addAll(Phrases.faults(view));
            lostPeers(graph, view)
                    .filter(peer -> peer.process().phase() == Phase.RUNNING)
                    .forEach(peer -> evidence.addAll(Phrases.faults(peer)));
            view.stalls().forEach(stall -> evidence.add(stall.describe()));
            if (view.stalls().isEmpty()
                    && !view.calls().isEmpty()
                    && view.process().faults().isEmpty())
                evidence.add("rank " + view.rank() + " was " + view.process().activity());
            graph.stallsOn(view.rank()).forEach(stall -> evidence.add(stall.describe()));
        }
        Verdict verdict = phase == Phase.DEAD
                ? Verdict.PEER_DEAD
                : phase == Phase.FROZEN ? Verdict.PEER_FROZEN : Verdict.PEER_STOPPED;
        String summary = Phrases.ranks(ranks, "is", "are") + " " + phase.label();
        if (phase == Phase.DEAD && views.stream().allMatch(view -> followedFrozenRank(graph, view))) {
            return new Finding(
                    verdict.label(),
                    Verdict.PEER_FROZEN,
                    ranks,
                    summary + ", having lost a frozen rank",
                    List.copyOf(evidence),
                    "Look at the frozen rank first: it is the cause.");
        }
        return new Finding(verdict.label(), verdict, ranks, summary, List.copyOf(evidence), advice(likelyCause(views)));
    }

    // An exception closes the job on its way out, which fails the peers before its own rank freezes.
    private static boolean followedFrozenRank(WaitGraph graph, RankView dead) {
        return !dead.process().faults().isEmpty()
                && lostPeers(graph, dead).anyMatch(peer -> peer.process().phase() == Phase.FROZEN);
    }

    private static Stream<RankView> lostPeers(WaitGraph graph, RankView view) {
        return view.endpoints().values().stream()
                .filter(endpoint ->
                        endpoint.state().equals("failed") || endpoint.state().equals("peer-closed"))
                .flatMap(endpoint -> graph.rank(endpoint.peer()).stream());
    }

    // A rank that lost a peer closes on its way out; the one that was killed or crashed did not.
    private static ProcessState likelyCause(List<RankView> views) {
        List<ProcessState> processes = views.stream().map(RankView::process).toList();
        return processes.stream()
                .filter(process -> process.isNative() && !process.faults().isEmpty())
                .min(Comparator.comparingLong(
                        process -> process.faults().getFirst().at()))
                .or(() -> processes.stream()
                        .filter(process -> !process.hasClosed())
                        .findFirst())
                .orElse(views.getFirst().process());
    }

    private static String describe(ProcessState process) {
        String who = "rank " + process.rank() + " (pid " + process.pid() + " on " + process.host() + ") ";
        return who
                + switch (process.phase()) {
                    case DEAD ->
                        process.hasClosed()
                                ? "ended badly after it had closed the job"
                                : process.isNative()
                                        ? "ended without finishing "
                                                + (process.callsUcpItself() ? "ucp_cleanup" : "MPI_Finalize")
                                        : "ended without closing the job";
                    case FROZEN -> "is parked by its fault handler";
                    default -> "is held by a signal or a debugger";
                };
    }

    // UCX has no way to end a freeze of its own.
    private static boolean hasMonitorsFault(ProcessState process) {
        return process.row().number(ProcessSchema.FROZEN) != 0;
    }

    private static String advice(ProcessState first) {
        String target = first.job() + ":" + first.rank();
        return switch (first.phase()) {
            case DEAD ->
                (first.isNative() && !first.faults().isEmpty()
                                ? "Read its report with 'floe inspect " + target + " errors"
                                : "Read its output, and its last state with 'floe inspect " + target)
                        + "'. 'floe clean' removes what it left.";
            case FROZEN ->
                "Debug it with 'floe attach " + target + "', then "
                        + (first.isNative() && !hasMonitorsFault(first) ? "" : "'floe resume' or ") + "'floe kill' it.";
            default -> "Let it go on with 'kill -CONT " + first.pid() + "', or from its debugger.";
        };
    }
}
