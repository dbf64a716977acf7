package dev.floe.engine.state;

import dev.floe.engine.os.ProcessIdentity;
import java.util.List;
import java.util.Map;

/** A copy of a whole state file. */
public record StateImage(List<TableImage> tables) {
    /** The table of this name. One that the process never used is empty. */
    public TableImage table(String name) {
        for (TableImage table : tables) {
            if (table.name().equals(name)) return table;
        }
        return new TableImage(name, List.of(), 0, 0);
    }

    /** The row that says whose state this is. */
    public RowImage process() {
        List<RowImage> rows = table("process").rows();
        return rows.isEmpty() ? new RowImage(Map.of()) : rows.getFirst();
    }

    public ProcessIdentity identity() {
        RowImage process = process();
        return new ProcessIdentity(
                process.number("pid"),
                process.number("startTicks"),
                process.text("bootId"),
                process.text("pidNamespace"));
    }
}
