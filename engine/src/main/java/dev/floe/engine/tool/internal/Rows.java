package dev.floe.engine.tool.internal;

import dev.floe.engine.schema.Column;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.Table;
import java.util.List;
import java.util.stream.LongStream;

/** A copy of some rows of this process's state file. */
record Rows(List<RowImage> rows) {
    static Rows of(TableSchema table) {
        return new Rows(Table.rowsOf(table));
    }

    Rows where(Column column, Object value) {
        return new Rows(rows.stream()
                .filter(row -> value.equals(row.values().get(column.name())))
                .toList());
    }

    Rows whereSet(NumberColumn flag) {
        return where(flag, 1L);
    }

    long count() {
        return rows.size();
    }

    long sum(NumberColumn column) {
        return numbers(column).sum();
    }

    long max(NumberColumn column) {
        return numbers(column).max().orElse(0);
    }

    List<String> distinct(TextColumn column) {
        return rows.stream().map(row -> row.text(column)).distinct().toList();
    }

    private LongStream numbers(NumberColumn column) {
        return rows.stream().mapToLong(row -> row.number(column));
    }
}
