package dev.floe.probes.diagnosis;

import dev.floe.engine.schema.Writer;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.Target;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A verdict on a job, with its evidence.
 *
 * @param findings the gravest first
 * @param stalls every stalled wait, by rank
 */
public record Diagnosis(JobState job, Verdict verdict, List<Finding> findings, List<Stall> stalls) {
    private static final List<Rule> RULES = List.of(
            new PhaseRule(),
            new DeadlockRule(),
            new NearMissRule(),
            new CollectiveRule(),
            new LostPeerRule(),
            new SlowReceiverRule(),
            new BusyPeerRule(),
            new BlockedWorkerRule(),
            new ConnectionRule(),
            new BacklogRule(),
            new PoolRule(),
            new CacheRule(),
            new LeakRule(),
            new TcpRule(),
            new SharedCoreRule(),
            new UnseenRule());
    // The other rules need what only a state file has.
    private static final List<Rule> UNWATCHED_RULES =
            List.of(new PhaseRule(), new UnwatchedRule(), new SharedCoreRule());

    private static final long STILL_MILLIS = 2000;
    private static final int LARGE_JOB = 2048;
    private static final long PAUSE_MILLIS = 200;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Judges a single reading, such as a snapshot. */
    public static Diagnosis of(JobState job) {
        return of(new WaitGraph(job, null));
    }

    /** Judges the later of two readings. A deadlock counts only if the earlier one shows the same waits. */
    public static Diagnosis of(JobState earlier, JobState later) {
        return of(new WaitGraph(later, new WaitGraph(earlier, null)));
    }

    /** Judges a target, which it reads again as often as it takes to be sure: for about a second at most. A job that is not watched is read twice with gdb. */
    public static Diagnosis observe(Target target) throws InterruptedException {
        if (!target.isLive() || !target.job().isAlive())
            return of(new WaitGraph(target.job(), null).among(Connections.around(target)));
        if (target.job().isUnwatched()) return observeStacks(target);
        long start = System.nanoTime();
        if (isLongStill(target.job())) {
            Diagnosis first = of(target.job());
            if (first.hasDeadlock()) return first;
        }
        while (true) {
            JobState earlier = target.job();
            // Reading a large job takes as long as the pause.
            if (earlier.processes().size() < LARGE_JOB) Thread.sleep(PAUSE_MILLIS);
            WaitGraph graph = new WaitGraph(target.readActivity(), new WaitGraph(earlier, null));
            boolean isSettled = !graph.deadlocked().isEmpty() || !suggestsDeadlock(graph.job(), graph.stalls());
            if (isSettled || System.nanoTime() - start > PATIENCE_NANOS)
                return of(graph.among(Connections.around(target)));
        }
    }

    // A watched rank changes nothing while it waits, so a second reading could only say the same.
    private static boolean isLongStill(JobState job) {
        return job.processes().stream()
                .allMatch(process -> process.writer() == Writer.MONITOR
                        && !process.waits().isEmpty()
                        && process.calls().stream().allMatch(call -> process.millisIn(call) >= STILL_MILLIS));
    }

    private static Diagnosis observeStacks(Target target) throws InterruptedException {
        JobState earlier = target.readWithStacks();
        if (earlier.processes().stream().noneMatch(ProcessState::hasStacks)) return of(earlier);
        Thread.sleep(PAUSE_MILLIS);
        return of(earlier, target.readWithStacks());
    }

    private static Diagnosis of(WaitGraph graph) {
        List<Finding> findings = (graph.job().isUnwatched() ? UNWATCHED_RULES : RULES)
                .stream()
                        .flatMap(rule -> rule.apply(graph).stream())
                        .sorted(Comparator.comparing(Finding::verdict).reversed())
                        .toList();
        Verdict verdict = graph.stalls().isEmpty() ? Verdict.HEALTHY : Verdict.WAITING;
        if (!findings.isEmpty() && findings.getFirst().verdict().compareTo(verdict) > 0)
            verdict = findings.getFirst().verdict();
        return new Diagnosis(graph.job(), verdict, findings, List.copyOf(graph.stalls()));
    }

    /** Whether the later reading alone shows a deadlock that the two together did not, so that another may. */
    boolean isUnconfirmed() {
        return !hasDeadlock() && suggestsDeadlock(job, stalls);
    }

    private static boolean suggestsDeadlock(JobState job, List<Stall> stalls) {
        return !stalls.isEmpty()
                && !new WaitGraph(job, null).stuck(Certainty.EXPECTED).isEmpty();
    }

    /** Whether nothing is known of what the job does: it is not watched, and no stack of it was read. */
    public boolean isBlind() {
        return job.isUnwatched()
                && !verdict.isProblem()
                && job.processes().stream().noneMatch(ProcessState::hasStacks);
    }

    /** Whether some ranks are deadlocked, even if something graver gives the verdict. */
    public boolean hasDeadlock() {
        return findings.stream().anyMatch(finding -> finding.verdict() == Verdict.DEADLOCK);
    }
}
