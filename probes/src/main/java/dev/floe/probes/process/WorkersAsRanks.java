package dev.floe.probes.process;

import dev.floe.engine.schema.EndedRankSchema;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.OldRequestSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.ProcessSchema.Stage;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.Table;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Reads a job whose ranks are workers of this process. Their rows are dealt out as if each had a state file of its own. */
public final class WorkersAsRanks {
    private record Owned(TableSchema table, NumberColumn worker) {}

    private record Rank(int number, int worker, Stage stage, Phase phase) {}

    private static final List<Owned> TABLES = List.of(
            new Owned(WorkerSchema.TABLE, WorkerSchema.ID),
            new Owned(QueueSchema.TABLE, QueueSchema.WORKER),
            new Owned(OldRequestSchema.TABLE, OldRequestSchema.WORKER),
            new Owned(WaitSchema.TABLE, WaitSchema.WORKER),
            new Owned(EndpointSchema.TABLE, EndpointSchema.WORKER),
            new Owned(RouteSchema.TABLE, RouteSchema.WORKER),
            new Owned(GroupSchema.TABLE, GroupSchema.WORKER));

    private final String name;
    private final int size;
    private final List<Rank> ranks = new ArrayList<>();
    private final List<RowImage> ended = new ArrayList<>();

    public WorkersAsRanks(String name, int size) {
        this.name = name;
        this.size = size;
    }

    public void add(int rank, int worker, Stage stage, Phase phase) {
        ranks.add(new Rank(rank, worker, stage, phase));
    }

    /** Adds a rank that has ended well, and so has left no state. */
    public void addEnded(int rank, long at) {
        ended.add(RowImage.EMPTY.with(EndedRankSchema.RANK, rank).with(EndedRankSchema.AT, at));
    }

    public JobState read(LongSupplier clock) {
        List<TableImage> shared =
                TABLES.stream().map(owned -> Table.imageOf(owned.table)).toList();
        RowImage process = ProcessRow.read().with(ProcessSchema.JOB, name).with(ProcessSchema.SIZE, size);
        long now = clock.getAsLong();
        List<ProcessState> processes = new ArrayList<>();
        for (Rank rank : ranks) {
            List<TableImage> tables = new ArrayList<>();
            for (int i = 0; i < TABLES.size(); i++) tables.add(share(shared.get(i), TABLES.get(i), rank.worker));
            RowImage own = process.with(ProcessSchema.RANK, rank.number).with(ProcessSchema.STAGE, rank.stage);
            processes.add(new ProcessState(new Reading(new StateImage(tables), rank.phase, now, "", "")
                    .withTable(ProcessSchema.TABLE, List.of(own))
                    .withTable(EndedRankSchema.TABLE, ended)));
        }
        return new JobState(name, name, size, processes, List.of());
    }

    // A row that is missing from the table may be any rank's.
    private static TableImage share(TableImage all, Owned owned, int worker) {
        List<RowImage> rows = all.rows().stream()
                .filter(row -> row.number(owned.worker) == worker)
                .map(row -> owned.table.equals(WorkerSchema.TABLE) ? row.with(WorkerSchema.JOB, 1) : row)
                .toList();
        return new TableImage(all.name(), rows, all.leftOut(), all.torn());
    }
}
