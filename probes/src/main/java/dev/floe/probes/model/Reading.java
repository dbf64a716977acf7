package dev.floe.probes.model;

import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import java.util.ArrayList;
import java.util.List;

/**
 * One state file, and what was observed of its process. Snapshots and other hosts carry exactly this.
 *
 * @param readAt epoch milliseconds, by the clock of the process's own host
 * @param via the name by which its host was reached; empty for this host
 */
public record Reading(StateImage image, Phase phase, long readAt, String path, String via) {
    /** Whether it came through a remote shell. */
    public boolean isRemote() {
        return !via.isEmpty();
    }

    /** The same reading with rows that a tool has made, in place of those that the table had. */
    public Reading withTable(TableSchema schema, List<RowImage> rows) {
        TableImage old = image.table(schema);
        TableImage made = new TableImage(schema.name(), rows, old.leftOut(), old.torn());

        List<TableImage> tables = new ArrayList<>(image.tables());
        tables.removeIf(table -> table.name().equals(made.name()));
        tables.add(made);
        return new Reading(new StateImage(tables), phase, readAt, path, via);
    }
}
