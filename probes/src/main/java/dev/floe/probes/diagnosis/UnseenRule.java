package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.Writer;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.MissingRows;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.QueueEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the diagnosis could not see, and ranks that have yet to join. */
final class UnseenRule implements Rule {
    @Override
    public List<Finding> apply(WaitGraph graph) {
        List<Finding> findings = new ArrayList<>();
        JobState job = graph.job();
        // Of a job that has ended well, only the ranks with leaks are left.
        if (job.gaps().isEmpty() && job.processes().stream().allMatch(ProcessState::hasEndedWithLeaks)) return findings;
        List<Integer> unseen = new ArrayList<>(job.missingRanks().stream()
                .filter(rank -> !graph.hasClosed(rank))
                .toList());
        job.processes().stream()
                .filter(process -> process.phase() == Phase.UNKNOWN)
                .forEach(process -> unseen.add(process.rank()));
        List<Integer> joining = job.processes().stream()
                .filter(process -> process.stage().equals("joining") && process.phase() == Phase.RUNNING)
                .map(ProcessState::rank)
                .toList();
        if (!joining.isEmpty()) {
            findings.add(new Finding(
                    "joining",
                    Verdict.WAITING,
                    joining,
                    Phrases.ranks(joining, "is", "are") + " still in "
                            + (graph.isNative() ? "MPI_Init" : "Floe.join()"),
                    List.of(),
                    (graph.isNative() ? "It" : "The join") + " ends when every rank has called it."));
        }
        List<String> gaps = job.gaps().stream()
                .filter(gap -> gap.isWholeHost() || !unseen.isEmpty())
                .map(Gap::describe)
                .toList();
        if (!unseen.isEmpty()) {
            findings.add(
                    new Finding(
                            "unseen-ranks",
                            gaps.isEmpty() ? Verdict.HEALTHY : Verdict.WAITING,
                            unseen,
                            Text.ranks(unseen) + " could not be seen, so the verdict leaves out what happens there",
                            gaps,
                            "A rank has no state file before it joins and after it has ended well. For ranks on other hosts, use --hosts."));
        } else if (!gaps.isEmpty()) {
            findings.add(new Finding(
                    "silent-host",
                    Verdict.HEALTHY,
                    List.of(),
                    "a host did not answer, but every rank was found elsewhere",
                    gaps,
                    "Leave that host out."));
        }
        missingRows(job).ifPresent(findings::add);
        uncounted(graph).ifPresent(findings::add);
        withoutMpi(graph).ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> withoutMpi(WaitGraph graph) {
        List<RankView> views = graph.ranks().stream()
                .filter(view ->
                        view.process().callsUcpItself() && !view.process().hasClosed())
                .toList();
        if (views.isEmpty()) return Optional.empty();
        List<String> open = new ArrayList<>();
        for (RankView view : views) {
            for (QueueEntry entry : view.queue()) {
                long age = view.process().age(entry.since());
                if (age < Stall.POLLED_MILLIS) continue;
                open.add("rank " + view.rank() + " has held a request from "
                        + entry.origin().describe() + " for " + Text.millis(age));
            }
        }
        return Optional.of(
                new Finding(
                        "ucp-program",
                        open.isEmpty() ? Verdict.HEALTHY : Verdict.WAITING,
                        views.stream().map(RankView::rank).toList(),
                        "the program calls UCP itself, which does not show what it waits for, so no deadlock can be proved",
                        open,
                        "'floe inspect queues' lists the requests that it has not freed, and 'floe stacks' shows where it is."));
    }

    private static Optional<Finding> uncounted(WaitGraph graph) {
        List<Integer> ranks = graph.ranks().stream()
                .filter(view -> view.process().writer() == Writer.MONITOR
                        && !view.stalls().isEmpty()
                        && !view.countsMessages())
                .map(RankView::rank)
                .toList();
        if (ranks.isEmpty()) return Optional.empty();
        return Optional.of(
                new Finding(
                        "uncounted",
                        Verdict.HEALTHY,
                        ranks,
                        "not every message of " + Text.ranks(ranks)
                                + " could be counted, so no deadlock can be proved there",
                        List.of(),
                        "That follows an MPI error, a cancelled send, a receive that was freed while pending, or a full table. Judge by the waits."));
    }

    private static Optional<Finding> missingRows(JobState job) {
        List<Integer> ranks = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (ProcessState process : job.processes()) {
            for (MissingRows missing : process.missingRows()) {
                if (missing.leftOut() == 0) continue;
                ranks.add(process.rank());
                evidence.add("rank " + process.rank() + ": " + missing.describe());
            }
        }
        if (ranks.isEmpty()) return Optional.empty();
        return Optional.of(new Finding(
                "rows-left-out",
                Verdict.HEALTHY,
                ranks,
                "the state of " + Text.ranks(ranks) + " is not listed in full",
                evidence,
                "A deadlock among requests that are not listed cannot be proved. Run the job with a larger table."));
    }
}
