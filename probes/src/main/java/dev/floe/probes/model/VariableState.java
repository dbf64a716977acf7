package dev.floe.probes.model;

import dev.floe.engine.schema.VariableSchema;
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
                row.text(VariableSchema.NAME),
                row.text(VariableSchema.VALUE),
                row.text(VariableSchema.SOURCE),
                row.text(VariableSchema.ORIGIN),
                row.text(VariableSchema.DEFAULT),
                row.text(VariableSchema.TYPE),
                row.text(VariableSchema.SCOPE),
                row.text(VariableSchema.ALLOWED),
                row.text(VariableSchema.HELP),
                row.text(VariableSchema.SHADOWED).lines().toList(),
                row.integer(VariableSchema.LEVEL),
                row.number(VariableSchema.HIDDEN) != 0);
    }

    /** Whether it can be set while the process runs. */
    public boolean isWritable() {
        return !scope.equals("read-only");
    }
}
