package dev.floe.engine.state;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.TableSchema;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A copy of a whole state file. */
public record StateImage(Map<String, TableImage> byName) {
    public StateImage(List<TableImage> tables) {
        this(LinkedHashMap.newLinkedHashMap(tables.size()));
        for (TableImage table : tables) byName.putIfAbsent(table.name(), table);
    }

    public Collection<TableImage> tables() {
        return Collections.unmodifiableCollection(byName.values());
    }

    /** A table that the process never used is empty. */
    public TableImage table(TableSchema schema) {
        TableImage table = byName.get(schema.name());
        return table != null ? table : new TableImage(schema.name(), List.of(), 0, 0);
    }

    /** The same with other rows in one table. */
    public StateImage with(TableSchema schema, List<RowImage> rows) {
        TableImage old = table(schema);
        Map<String, TableImage> changed = new LinkedHashMap<>(byName);
        changed.put(schema.name(), new TableImage(schema.name(), rows, old.leftOut(), old.torn()));
        return new StateImage(changed);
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
