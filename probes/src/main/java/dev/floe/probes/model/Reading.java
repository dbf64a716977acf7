package dev.floe.probes.model;

import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import java.util.List;
import java.util.stream.Stream;

/**
 * One state file, and what was observed of its process. Snapshots and other hosts carry exactly this.
 *
 * @param readAt epoch milliseconds, by the clock of the process's own host
 * @param via the name by which its host was reached; empty for this host
 */
public record Reading(StateImage image, Phase phase, long readAt, String path, String via) {
    /** Adds or replaces a table, for what is known of the process from elsewhere than its state file. */
    public Reading with(TableImage table) {
        List<TableImage> tables = Stream.concat(
                        image.tables().stream().filter(old -> !old.name().equals(table.name())), Stream.of(table))
                .toList();
        return new Reading(new StateImage(tables), phase, readAt, path, via);
    }
}
