package dev.floe.engine.state;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.TableSchema;
import java.util.List;

/** A copy of a whole state file. */
public record StateImage(List<TableImage> tables) {
    /** A table that the process never used is empty. */
    public TableImage table(TableSchema schema) {
        String name = schema.name();
        for (TableImage table : tables) {
            if (table.name().equals(name)) return table;
        }
        return new TableImage(name, List.of(), 0, 0);
    }

    /** The row that says whose state this is. */
    public RowImage process() {
        List<RowImage> rows = table(ProcessSchema.TABLE).rows();
        return rows.isEmpty() ? RowImage.EMPTY : rows.getFirst();
    }

    public ProcessIdentity identity() {
        RowImage process = process();
        return new ProcessIdentity(
                process.number(ProcessSchema.PID),
                process.number(ProcessSchema.START_TICKS),
                process.text(ProcessSchema.BOOT_ID),
                process.text(ProcessSchema.PID_NAMESPACE));
    }
}
