package dev.floe.engine.state;

import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.Column;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.TextColumn;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A copy of one row. Its writer may lack a column. What is only shown can take that as 0 or as empty text, but what
 * serves as evidence must ask whether it is known.
 *
 * @param values a {@code Long} or a {@code String} for each column, by name
 */
public record RowImage(Map<String, Object> values) {
    public static final RowImage EMPTY = new RowImage(Map.of());

    /** Whether the writer has all of these columns. */
    public boolean has(Column... columns) {
        for (Column column : columns) {
            if (!values.containsKey(column.name())) return false;
        }
        return true;
    }

    public OptionalLong known(NumberColumn column) {
        return values.get(column.name()) instanceof Number number
                ? OptionalLong.of(number.longValue())
                : OptionalLong.empty();
    }

    /** Empty too for a choice that a later release has added. */
    public <E extends Enum<E>> Optional<E> known(ChoiceColumn<E> column) {
        return column.choiceOf(text(column));
    }

    public long number(NumberColumn column) {
        return values.get(column.name()) instanceof Number number ? number.longValue() : 0;
    }

    public int integer(NumberColumn column) {
        return (int) number(column);
    }

    public String text(TextColumn column) {
        return textOf(column);
    }

    /** The label of the choice. */
    public String text(ChoiceColumn<?> column) {
        return textOf(column);
    }

    public RowImage with(NumberColumn column, long value) {
        return withValue(column, value);
    }

    public RowImage with(TextColumn column, String value) {
        return withValue(column, value);
    }

    public <E extends Enum<E>> RowImage with(ChoiceColumn<E> column, E value) {
        return withValue(column, ChoiceColumn.label(value));
    }

    private String textOf(Column column) {
        return values.get(column.name()) instanceof String text ? text : "";
    }

    private RowImage withValue(Column column, Object value) {
        if (values instanceof RowLayout.Packed packed) {
            Optional<Map<String, Object>> shared = packed.with(column.name(), value);
            if (shared.isPresent()) return new RowImage(shared.get());
        }
        Map<String, Object> changed = new LinkedHashMap<>(values);
        changed.put(column.name(), value);
        return new RowImage(Collections.unmodifiableMap(changed));
    }
}
