package dev.floe.engine.tool.internal;

import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import java.util.List;
import java.util.stream.LongStream;

/** A copy of some rows of this process's state file. */
record Rows(List<RowImage> rows) {
    static Rows of(String table) {
        return new Rows(Table.rowsOf(table));
    }

    Rows where(String column, Object value) {
        return new Rows(rows.stream()
                .filter(row -> value.equals(row.values().get(column)))
                .toList());
    }

    Rows open() {
        return where("open", 1L);
    }

    long count() {
        return rows.size();
    }

    long sum(String column) {
        return numbers(column).sum();
    }

    long max(String column) {
        return numbers(column).max().orElse(0);
    }

    List<String> distinct(String column) {
        return rows.stream().map(row -> row.text(column)).distinct().toList();
    }

    private LongStream numbers(String column) {
        return rows.stream().mapToLong(row -> row.number(column));
    }
}
