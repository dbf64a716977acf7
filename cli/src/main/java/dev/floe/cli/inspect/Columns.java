package dev.floe.cli.inspect;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Traffic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The columns of a listing, each declared once with its JSON key and its heading. */
final class Columns<T> {
    private record Column<T>(String key, String heading, Function<T, Object> value, Function<T, String> text) {}

    private final List<Column<T>> columns = new ArrayList<>();

    Columns<T> add(String key, String heading, Function<T, Object> value, Function<T, String> text) {
        columns.add(new Column<>(key, heading, value, text));
        return this;
    }

    Columns<T> add(String key, String heading, Function<T, Object> value) {
        return add(key, heading, value, row -> Objects.toString(value.apply(row), "-"));
    }

    /** A column that only JSON has. */
    Columns<T> json(String key, Function<T, Object> value) {
        return add(key, "", value);
    }

    /** A negative size is one that is not known. */
    Columns<T> bytes(String key, String heading, ToLongFunction<T> value) {
        return add(key, heading, value::applyAsLong, row -> bytesText(value.applyAsLong(row)));
    }

    private static String bytesText(long bytes) {
        if (bytes < 0) return "?";
        return bytes == Long.MAX_VALUE ? "inf" : Text.bytes(bytes);
    }

    /** A negative count is one that is not known. */
    Columns<T> count(String key, String heading, ToLongFunction<T> value) {
        return add(key, heading, value::applyAsLong, row -> countText(value.applyAsLong(row)));
    }

    static String countText(long count) {
        return count < 0 ? "?" : Long.toString(count);
    }

    Columns<T> millis(String key, String heading, ToLongFunction<T> value) {
        return add(key, heading, value::applyAsLong, row -> Text.millis(value.applyAsLong(row)));
    }

    Columns<T> traffic(Function<T, Traffic> of) {
        return add("messagesSent", ">SENT", row -> of.apply(row).messagesSent())
                .bytes("bytesSent", ">BYTES", row -> of.apply(row).bytesSent())
                .add("messagesReceived", ">RECEIVED", row -> of.apply(row).messagesReceived())
                .bytes("bytesReceived", ">BYTES", row -> of.apply(row).bytesReceived());
    }

    Map<String, Object> json(T row) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (Column<T> column : columns) object.put(column.key, column.value.apply(row));
        return object;
    }

    List<Map<String, Object>> json(List<T> rows) {
        return rows.stream().map(this::json).toList();
    }

    List<String> headings() {
        return shown().map(Column::heading).toList();
    }

    List<String> cells(T row) {
        return shown().map(column -> column.text.apply(row)).toList();
    }

    Table table(List<T> rows) {
        Table table = new Table(headings().toArray(String[]::new));
        rows.forEach(row -> table.row(cells(row).toArray()));
        return table;
    }

    private Stream<Column<T>> shown() {
        return columns.stream().filter(column -> !column.heading.isEmpty());
    }
}
