package dev.floe.probes.simulation;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.ProcessSchema.Stage;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.DiagnosisReport;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.process.WorkersAsRanks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Asks the rules of {@code floe why} about the simulated ranks' real rows, and holds them to their word. */
final class Why {
    private static final int TICKS_TO_AGE = 60;
    private static final int TICKS_BETWEEN_READINGS = 4;

    private final Simulation run;
    private final Map<Integer, Diagnosis> accused = new HashMap<>();

    Why(Simulation run) {
        this.run = run;
    }

    static List<RowImage> rows(TableSchema table, int worker) {
        return Table.rowsOf(table).stream()
                .filter(row -> Long.valueOf(worker).equals(row.values().get("worker")))
                .toList();
    }

    /** Asks in the middle of a run. A rank that is called deadlocked must never go on. */
    void ask() {
        Diagnosis diagnosis = Diagnosis.of(read(false));
        for (int rank : named(diagnosis, "deadlock")) accused.putIfAbsent(rank, diagnosis);
    }

    void noteRelease(Call call, boolean succeeded) {
        boolean excused = !succeeded && (run.hasFailures() || run.isAnyoneAlone());
        if (excused) accused.clear();
        Diagnosis accusation = accused.get(call.node.rank());
        if (accusation != null)
            throw new AssertionError(call + " ended, after why had called it deadlocked: " + accusation.findings());
    }

    /** Asks when nothing moves any more, so that every rank that has not ended is stuck. */
    void checkAtRest(Set<Integer> stuck) {
        if (stuck.isEmpty()) return;
        Diagnosis diagnosis = Diagnosis.of(read(false));
        require(stuck.containsAll(named(diagnosis, "deadlock")), stuck, diagnosis);
        if (!named(diagnosis, "deadlock").equals(stuck)) diagnosis = askAgainLater();
        Set<Integer> proved = named(diagnosis, "deadlock");
        Set<Integer> possible = named(diagnosis, "possible-deadlock");
        require(stuck.containsAll(proved) && stuck.containsAll(possible), stuck, diagnosis);
        if (proved.equals(stuck)) {
            run.count("stuck jobs proved deadlocked");
        } else if (run.hasFailures() && diagnosis.verdict().isProblem()) {
            run.count("stuck jobs blamed on a failure");
        } else if (!proved.isEmpty() || !possible.isEmpty()) {
            require(stuck.stream().map(run::node).anyMatch(this::mayYetAct), stuck, diagnosis);
            run.count("stuck jobs with a possible or partial deadlock");
        } else {
            require(stuck.contains(0) && looksLikeAnIdleServer(run.node(0)), stuck, diagnosis);
            run.count("stuck jobs that look like an idle server");
        }
    }

    /** What polls counts only after some seconds, and in two readings. */
    private Diagnosis askAgainLater() {
        run.idle(TICKS_TO_AGE);
        JobState earlier = read(true);
        run.idle(TICKS_BETWEEN_READINGS);
        return Diagnosis.of(earlier, read(true));
    }

    /** Whether no reading could prove that a rank stays as it is. */
    private boolean mayYetAct(Node node) {
        return run.threadSafe || node.isPolling() || (node.rank() == 0 && run.isListening());
    }

    /** Tools see no difference between a receive from any rank and one from any peer, which a new client could end. */
    private boolean looksLikeAnIdleServer(Node server) {
        return run.isListening()
                && (server.isPolling() ? server.hasPendingWildcard() : server.awaited.peer == Messenger.ANY_SOURCE);
    }

    private static void require(boolean holds, Set<Integer> stuck, Diagnosis diagnosis) {
        if (holds) return;
        throw new AssertionError("ranks " + stuck + " are stuck, but why says "
                + String.join("\n", DiagnosisReport.lines(diagnosis, true, (_, text) -> text)));
    }

    private static Set<Integer> named(Diagnosis diagnosis, String rule) {
        Set<Integer> ranks = new TreeSet<>();
        for (Finding finding : diagnosis.findings()) {
            if (finding.rule().equals(rule)) ranks.addAll(finding.ranks());
        }
        return ranks;
    }

    /** In a job that is long at rest, the launcher has seen its ranks end, and every wait has just been checked. */
    private JobState read(boolean longAtRest) {
        WorkersAsRanks ranks = new WorkersAsRanks("simulated", run.size);
        long now = Clock.coarseMillis();
        for (int rank = 0; rank < run.size; rank++) {
            Node node = run.node(rank);
            boolean closed = node.phase == Node.Phase.CLOSED;
            Phase phase = node.phase == Node.Phase.DEAD ? Phase.DEAD : Phase.RUNNING;
            // A process that ends well leaves no state file.
            if (!closed || !run.closedRanksExit)
                ranks.add(rank, node.workerId, closed ? Stage.CLOSED : Stage.JOINED, phase);
            else if (longAtRest) ranks.addEnded(rank, now - TICKS_TO_AGE * Clock.TICK_MILLIS);
        }
        JobState job = ranks.read(() -> now);
        if (!longAtRest) return job;
        List<ProcessState> processes =
                job.processes().stream().map(process -> checkedAt(process, now)).toList();
        return new JobState(job.name(), job.id(), job.size(), processes, List.of());
    }

    // The engine takes this one time from the real clock.
    private static ProcessState checkedAt(ProcessState process, long now) {
        List<RowImage> waits = process.reading().image().table(WaitSchema.TABLE).rows().stream()
                .map(wait -> wait.with(WaitSchema.CHECKED_AT, now))
                .toList();
        return new ProcessState(process.reading().withTable(WaitSchema.TABLE, waits));
    }
}
