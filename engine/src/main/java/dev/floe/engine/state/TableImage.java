package dev.floe.engine.state;

import dev.floe.engine.schema.Column;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.Writer;
import java.util.List;

/**
 * A copy of one table. Each row is whole, but the rows were read one after another.
 *
 * @param leftOut rows that exist but found the table full
 * @param torn rows that were skipped because their writer stopped or died halfway through them
 */
public record TableImage(String name, List<RowImage> rows, long leftOut, int torn) {
    /** Whether every row that exists is here, with every column that this writer fills. */
    public boolean isComplete(TableSchema schema, Writer writer) {
        return leftOut == 0
                && torn == 0
                && (rows.isEmpty() || rows.getFirst().has(schema.columns(writer).toArray(Column[]::new)));
    }
}
