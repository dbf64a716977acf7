package dev.floe.engine.memory;

import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.state.Table;
import java.util.ArrayList;
import java.util.List;

/** The rows of pools or of caches. That of a closed one stays as evidence, until a newer one needs the name or the room. */
public final class ResourceRows {
    private record Closed(long row, String name) {}

    private final Table table;
    private final int capacity;
    private final TextColumn nameColumn;
    private final NumberColumn openColumn;
    private final List<Closed> closed = new ArrayList<>();
    private int open;

    public ResourceRows(TableSchema schema, int capacity, TextColumn nameColumn, NumberColumn openColumn) {
        table = new Table(schema, capacity);
        this.capacity = capacity;
        this.nameColumn = nameColumn;
        this.openColumn = openColumn;
    }

    /** Takes the row of an open resource, which the caller completes and publishes. */
    public synchronized long begin(String name) {
        for (int i = closed.size() - 1; i >= 0; i--) {
            if (closed.get(i).name().equals(name)) table.free(closed.remove(i).row());
        }
        open++;
        while (!closed.isEmpty() && open + closed.size() > capacity)
            table.free(closed.removeFirst().row());
        long row = table.begin();
        nameColumn.set(row, name);
        openColumn.set(row, 1);
        return row;
    }

    public synchronized void close(long row, String name) {
        openColumn.set(row, 0);
        open--;
        closed.add(new Closed(row, name));
    }
}
