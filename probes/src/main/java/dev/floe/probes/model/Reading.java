package dev.floe.probes.model;

import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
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
        return new Reading(image.with(schema, rows), phase, readAt, path, via);
    }
}
