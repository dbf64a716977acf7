package dev.floe.probes.model;

import dev.floe.engine.state.RowImage;
import java.util.List;

/**
 * A variable's value in one process.
 *
 * @param origin the source in full, with file and line
 * @param shadowed the values that lost to this one, the highest first
 */
public record VariableState(
        String name,
        String value,
        String source,
        String origin,
        String defaultValue,
        String type,
        String scope,
        String allowed,
        String help,
        List<String> shadowed,
        int level,
        boolean hidden) {
    static VariableState of(RowImage row) {
        return new VariableState(
                row.text("name"),
                row.text("value"),
                row.text("source"),
                row.text("origin"),
                row.text("default"),
                row.text("type"),
                row.text("scope"),
                row.text("allowed"),
                row.text("help"),
                row.text("shadowed").lines().toList(),
                row.integer("level"),
                row.number("hidden") != 0);
    }

    /** Whether it can be set while the process runs. */
    public boolean isWritable() {
        return !scope.equals("read-only");
    }
}
