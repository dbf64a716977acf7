package dev.floe.probes.simulation;

import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.OldRequestSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Asks the rules of {@code floe why} about the simulated ranks' real rows, and holds them to their word. */
final class Why {
    private final Simulation run;
    private final Map<Integer, Diagnosis> accused = new HashMap<>();

    Why(Simulation run) {
        this.run = run;
    }

    static List<RowImage> rows(TableSchema table, int worker) {
        return of(Table.rowsOf(table), table, worker);
    }

    private static List<RowImage> of(List<RowImage> rows, TableSchema table, int worker) {
        String column = table == WorkerSchema.TABLE ? "id" : "worker";
        return rows.stream()
                .filter(row -> Long.valueOf(worker).equals(row.values().get(column)))
                .toList();
    }

    /** Asks in the middle of a run. A rank that is called deadlocked must never go on. */
    void ask() {
        Diagnosis diagnosis = diagnose();
        for (int rank : deadlocked(diagnosis)) accused.putIfAbsent(rank, diagnosis);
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
        Diagnosis diagnosis = diagnose();
        // Of a job that is all dead, why tells what it last waited for.
        if (!diagnosis.job().isAlive()) return;
        // Another thread of a thread-safe rank could always send what is missing.
        boolean judged = !stuck.isEmpty() && !run.threadSafe;
        boolean mustKnow = judged && stuck.stream().noneMatch(rank -> mayHearFrom(run.node(rank), diagnosis.job()));
        if (judged && !mustKnow) run.count("jobs stuck beyond the sight of why");
        Set<Integer> named = deadlocked(diagnosis);
        boolean knows = run.hasFailures() ? diagnosis.verdict().isProblem() : named.equals(stuck);
        if (stuck.containsAll(named) && (knows || !mustKnow)) return;
        throw new AssertionError("ranks " + stuck + " are stuck, but why says " + diagnosis.verdict() + " of "
                + deadlocked(diagnosis) + ": "
                + diagnosis.stalls().stream().map(Stall::describe).toList());
    }

    /** To all appearances, a rank that has left no file is on another host and may still send. So may a client, and what a rank sent before it closed may still come. */
    private static boolean mayHearFrom(Node waiter, JobState job) {
        if (waiter.rank() == 0 && waiter.run.hasClients()) return true;
        // Every rank has a handler, and so hears from all.
        Stream<Integer> closedSenders = job.processes().stream()
                .filter(process -> process.hasClosed()
                        && process.endpoints().stream()
                                .anyMatch(endpoint -> endpoint.peer() == waiter.rank() && endpoint.framesSent() > 0))
                .map(ProcessState::rank);
        return !Stream.concat(job.missingRanks().stream(), closedSenders).allMatch(waiter::hasSeenEndOf);
    }

    private static Set<Integer> deadlocked(Diagnosis diagnosis) {
        Set<Integer> ranks = new TreeSet<>();
        for (Finding finding : diagnosis.findings()) {
            if (finding.verdict() == Verdict.DEADLOCK) ranks.addAll(finding.ranks());
        }
        return ranks;
    }

    // All the workers share this process's tables, which are dealt out as if each had a process of its own.
    private Diagnosis diagnose() {
        Map<TableSchema, List<RowImage>> shared = new HashMap<>();
        for (TableSchema table : List.of(
                WorkerSchema.TABLE,
                QueueSchema.TABLE,
                OldRequestSchema.TABLE,
                WaitSchema.TABLE,
                EndpointSchema.TABLE,
                RouteSchema.TABLE,
                GroupSchema.TABLE)) shared.put(table, Table.rowsOf(table));
        List<ProcessState> processes = new ArrayList<>();
        for (int rank = 0; rank < run.size; rank++) {
            Node node = run.node(rank);
            // A process that ends well leaves no state file.
            if (node.phase == Node.Phase.CLOSED && run.closedRanksExit) continue;
            String stage = node.phase == Node.Phase.CLOSED ? "closed" : "joined";
            RowImage process = new RowImage(Map.of("rank", rank, "size", run.size, "stage", stage));
            List<TableImage> tables = new ArrayList<>(List.of(new TableImage("process", List.of(process), 0, 0)));
            shared.forEach(
                    (table, rows) -> tables.add(new TableImage(table.name(), of(rows, table, node.workerId), 0, 0)));
            Phase phase = node.phase == Node.Phase.DEAD ? Phase.DEAD : Phase.RUNNING;
            processes.add(new ProcessState(new Reading(new StateImage(tables), phase, Clock.coarseMillis(), "", "")));
        }
        return Diagnosis.of(new JobState("simulated", "simulated", run.size, processes, List.of()));
    }
}
