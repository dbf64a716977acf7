package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.debug.Stacks;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Wait;
import dev.floe.probes.os.Grouping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What the stacks say of a job that is not watched. They never prove a deadlock: a message may be on its way, and a
 * rank that is seen twice at one line may have made a million calls in between.
 */
final class UnwatchedRule implements Rule {
    private static final Pattern COLLECTIVE =
            Pattern.compile("MPI_(Barrier|Bcast|(Allg|G)atherv?|Scatterv?|Alltoall[vw]?"
                    + "|Allreduce|Reduce(_scatter(_block)?)?|Scan|Exscan|Neighbor_all(gatherv?|toall[vw]?)"
                    + "|Comm_(dup|split|split_type|create|create_group)|(Cart|Graph|Intercomm|Win)_create|Win_(allocate|fence|free)"
                    + "|File_(open|close|\\w+_all))");
    private static final Pattern RECEIVE = Pattern.compile("MPI_(Recv|Probe|Mprobe)");
    private static final Pattern SEND = Pattern.compile("MPI_(Send|Ssend)");
    private static final Pattern OTHER_BLOCKING = Pattern.compile(
            "MPI_(Wait(all|any|some)?|Sendrecv(_replace)?|Mrecv|Init(_thread)?|Finalize|Win_(start|complete|wait|lock))");
    private static final String FINALIZE = "MPI_Finalize";
    private static final String WATCH = "Run the job as 'floe watch mpirun ...', with no rebuild. 'floe why' then names"
            + " peers and tags, and can prove a deadlock.";

    @Override
    public List<Finding> apply(WaitGraph graph) {
        JobState job = graph.job();
        List<ProcessState> seen =
                job.processes().stream().filter(ProcessState::hasStacks).toList();
        List<Finding> findings = new ArrayList<>();
        if (!seen.isEmpty()) findings.add(calls(graph, seen));
        unread(job).ifPresent(findings::add);
        missing(job).ifPresent(findings::add);
        if (!seen.isEmpty()) {
            findings.add(new Finding(
                    "unwatched",
                    Verdict.HEALTHY,
                    ranks(job.processes()),
                    "the job is not watched, and stacks show no peer, tag or communicator, nor how long a call has"
                            + " lasted or whether messages still move",
                    List.of(),
                    WATCH));
        }
        return findings;
    }

    private static Finding calls(WaitGraph graph, List<ProcessState> seen) {
        JobState job = graph.job();
        List<String> evidence = new ArrayList<>();
        Grouping.by(seen.stream(), UnwatchedRule::place, ProcessState::rank)
                .forEach((place, ranks) -> evidence.add(Phrases.ranks(ranks, "is", "are") + " " + place));
        List<Integer> moved =
                ranks(seen.stream().filter(rank -> hasMoved(graph, rank)).toList());
        if (!moved.isEmpty()) evidence.add(Phrases.ranks(moved, "was", "were") + " elsewhere a moment before");
        List<Integer> free =
                ranks(seen.stream().filter(rank -> !isBlocked(rank)).toList());
        boolean allRun = seen.size() == job.size() && seen.stream().allMatch(rank -> rank.phase() == Phase.RUNNING);
        if (allRun && free.isEmpty() && moved.isEmpty()) return allBlocked(graph, evidence);

        boolean anyInMpi = seen.stream().anyMatch(UnwatchedRule::isInCall)
                || graph.earlier().filter(before -> !before.stalls().isEmpty()).isPresent();
        String summary;
        if (!anyInMpi) {
            summary = "no rank was found inside MPI, so they compute, sleep or do I/O, unless they poll in between";
        } else if (!allRun) {
            summary = "these are the calls, but a rank that does not run or was not read may be the cause";
        } else if (free.isEmpty() || free.size() == seen.size()) {
            summary = moved.isEmpty()
                    ? "no rank is in a call that is known to block, but a loop that polls may never end"
                    : "ranks moved between two looks, so the job still runs, though it may go round in a loop";
        } else {
            summary =
                    Phrases.ranks(free, "is", "are") + " in no blocking MPI call, and the others likely wait for that";
        }
        String which = job.name() + (free.isEmpty() ? "" : ":" + free.getFirst());
        return new Finding(
                "mpi-calls",
                anyInMpi ? Verdict.WAITING : Verdict.HEALTHY,
                ranks(seen),
                summary,
                evidence,
                "Ask again to see whether they move. 'floe stacks " + which + "' shows how they got there.");
    }

    private static Finding allBlocked(WaitGraph graph, List<String> evidence) {
        JobState job = graph.job();
        Set<String> calls = graph.stalls().stream()
                .map(stall -> stall.waiting().call())
                .collect(Collectors.toCollection(TreeSet::new));
        String advice = "Read these lines. 'floe attach " + job.name()
                + ":RANK' opens gdb there, with the program's variables.";
        if (evidence.size() == 1 && calls.stream().allMatch(UnwatchedRule::suitsEveryRank)) {
            return new Finding(
                    "mpi-calls",
                    Verdict.WAITING,
                    ranks(job.processes()),
                    "every rank is in the same call. A job that runs and spends its time there looks like this too; if it is stuck, "
                            + likelyCause(calls),
                    evidence,
                    advice);
        }
        String looks = graph.earlier().isPresent() ? ", at the same place in two looks" : ", in the one look there is";
        return new Finding(
                DeadlockRule.POSSIBLE,
                Verdict.WAITING,
                ranks(job.processes()),
                "every rank is in a blocking MPI call" + looks + ". That is no proof, but if the job is stuck, "
                        + likelyCause(calls),
                evidence,
                advice);
    }

    /** Whether the call ends when every rank is in it, unlike a receive or a send. */
    private static boolean suitsEveryRank(String call) {
        return !RECEIVE.matcher(call).matches() && !SEND.matcher(call).matches();
    }

    private static String likelyCause(Set<String> calls) {
        long collectives = calls.stream().filter(COLLECTIVE.asMatchPredicate()).count();
        if (calls.contains(FINALIZE)) {
            return calls.size() == 1
                    ? "a request or a message was likely left unfinished before MPI_Finalize"
                    : "the ranks in MPI_Finalize likely skipped a send, receive or collective that the others wait for";
        }
        if (calls.stream().allMatch(RECEIVE.asMatchPredicate()))
            return "they all receive and none sends: the order is likely wrong, or a tag or source";
        if (calls.stream().allMatch(SEND.asMatchPredicate()))
            return "they all send and none receives, which works only while MPI buffers the messages";
        if (collectives == calls.size()) {
            return collectives > 1
                    ? "they are likely in different collectives of one communicator"
                    : "they likely disagree on the collective's communicator, root or counts";
        }
        if (collectives > 0)
            return "the collective likely waits for ranks that need a message first, which nobody is left to give";
        return "the peers or tags of these calls likely do not match";
    }

    private static Optional<Finding> unread(JobState job) {
        List<ProcessState> unread =
                job.processes().stream().filter(rank -> !rank.hasStacks()).toList();
        if (unread.isEmpty()) return Optional.empty();
        if (unread.stream().noneMatch(Stacks::wereTried)) {
            return Optional.of(new Finding(
                    "unwatched",
                    Verdict.WAITING,
                    ranks(unread),
                    "the job is not watched, so whether it is stuck is not known",
                    List.of(),
                    "'floe why " + job.name()
                            + "' reads its stacks with gdb. 'floe watch mpirun ...' shows everything."));
        }
        List<String> evidence = new ArrayList<>();
        Grouping.by(unread.stream(), rank -> Stacks.stored(rank).note(), ProcessState::rank)
                .forEach((note, ranks) -> evidence.add(Text.ranks(ranks) + ": " + note));
        return Optional.of(new Finding(
                "unread-ranks",
                Verdict.WAITING,
                ranks(unread),
                "the stacks of " + Text.ranks(ranks(unread)) + " could not be read, so nothing is known of them",
                evidence,
                "Mend that, or run the job as 'floe watch mpirun ...', which needs no debugger."));
    }

    private static Optional<Finding> missing(JobState job) {
        if (job.missingRanks().isEmpty()) return Optional.empty();
        String hosts =
                job.batchJob().isEmpty() ? "use --hosts" : "name the Slurm job: 'floe why " + job.batchJob() + "'";
        return Optional.of(new Finding(
                "unseen-ranks",
                Verdict.WAITING,
                job.missingRanks(),
                Text.ranks(job.missingRanks()) + " could not be seen, so the verdict leaves out what happens there",
                job.gaps().stream().filter(Gap::isWholeHost).map(Gap::describe).toList(),
                "They have ended, have not loaded MPI, or run elsewhere. For other hosts, " + hosts + "."));
    }

    private static boolean hasMoved(WaitGraph graph, ProcessState now) {
        return graph.earlier()
                .flatMap(before -> before.job().rank(now.rank()))
                .filter(before -> before.hasStacks() && !place(before).equals(place(now)))
                .isPresent();
    }

    private static boolean isInCall(ProcessState process) {
        return !process.calls().isEmpty();
    }

    private static boolean isBlocked(ProcessState process) {
        return isInCall(process) && process.calls().stream().map(Wait::call).allMatch(UnwatchedRule::blocks);
    }

    private static boolean blocks(String call) {
        return COLLECTIVE.matcher(call).matches()
                || RECEIVE.matcher(call).matches()
                || SEND.matcher(call).matches()
                || OTHER_BLOCKING.matcher(call).matches();
    }

    /** Gives {@code in MPI_Recv at app.c:9}. */
    private static String place(ProcessState process) {
        String location = process.location().isEmpty() ? "" : " at " + process.location();
        if (process.phase() == Phase.FROZEN) return "frozen" + location;
        if (!isInCall(process)) return "outside MPI" + location;
        String calls = process.calls().stream()
                .map(Wait::place)
                .distinct()
                .sorted()
                .collect(Collectors.joining(" and ", "in ", ""));
        boolean mainIsFree =
                process.calls().stream().noneMatch(call -> call.thread().equals("main"));
        return mainIsFree ? calls + ", with the main thread outside MPI" + location : calls;
    }

    private static List<Integer> ranks(Collection<ProcessState> processes) {
        return processes.stream().map(ProcessState::rank).toList();
    }
}
