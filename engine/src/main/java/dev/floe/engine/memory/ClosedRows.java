package dev.floe.engine.memory;

import dev.floe.engine.state.Table;
import java.util.ArrayList;
import java.util.List;

/** Keeps the rows of closed things as evidence, until a newer one needs the name or the room. */
public final class ClosedRows {
    private record Retired(long row, String name) {}

    private final Table table;
    private final int capacity;
    private final List<Retired> retired = new ArrayList<>();
    private int open;

    public ClosedRows(Table table, int capacity) {
        this.table = table;
        this.capacity = capacity;
    }

    public synchronized long begin(String name) {
        for (int i = retired.size() - 1; i >= 0; i--) {
            if (retired.get(i).name().equals(name)) table.free(retired.remove(i).row());
        }
        open++;
        while (!retired.isEmpty() && open + retired.size() > capacity)
            table.free(retired.removeFirst().row());
        return table.begin();
    }

    public synchronized void retire(long row, String name) {
        open--;
        retired.add(new Retired(row, name));
    }
}
