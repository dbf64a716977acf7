package dev.floe.engine.state;

import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.Column;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.state.RowLayout.Field;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one row. Its writer may lack a column. What is only shown can take that as 0 or as empty text, but what
 * serves as evidence must ask whether it is known.
 */
public final class RowImage {
    public static final RowImage EMPTY = new RowImage(Map.of());

    // A file's row is decoded only as far as it is looked at. It is zero from its end on.
    private final RowLayout layout;
    private final long[] words;
    private final int start;
    private final int end;
    /** What a tool has set, if anything, which comes before the file's columns. */
    private final @Nullable Map<String, Object> set;

    /** Takes a {@code Long} or a {@code String} for each column, by name. */
    public RowImage(Map<String, Object> values) {
        this(RowLayout.NONE, new long[0], 0, 0, values);
    }

    RowImage(RowLayout layout, long[] words, int start, int end, @Nullable Map<String, Object> set) {
        this.layout = layout;
        this.words = words;
        this.start = start;
        this.end = end;
        this.set = set;
    }

    /** A {@code Long} or a {@code String} for each column, by name. */
    public Map<String, Object> values() {
        if (set != null && layout.fields().isEmpty()) return Collections.unmodifiableMap(set);
        Map<String, Object> values = new LinkedHashMap<>();
        for (Field field : layout.fields()) values.put(field.name(), field.isNumber() ? number(field) : text(field));
        if (set != null) values.putAll(set);
        return Collections.unmodifiableMap(values);
    }

    /** Whether the writer has all of these columns. */
    public boolean has(Column... columns) {
        for (Column column : columns) {
            if (layout.field(column.name()) == null && (set == null || !set.containsKey(column.name()))) return false;
        }
        return true;
    }

    public OptionalLong known(NumberColumn column) {
        Field field = layout.field(column.name());
        boolean isKnown =
                (field != null && field.isNumber()) || (set != null && set.get(column.name()) instanceof Number);
        return isKnown ? OptionalLong.of(number(column)) : OptionalLong.empty();
    }

    /** Empty too for a choice that a later release has added. */
    public <E extends Enum<E>> Optional<E> known(ChoiceColumn<E> column) {
        return column.choiceOf(text(column));
    }

    public long number(NumberColumn column) {
        if (set != null && set.get(column.name()) instanceof Number number) return number.longValue();
        Field field = layout.field(column.name());
        return field != null && field.isNumber() ? number(field) : 0;
    }

    public int integer(NumberColumn column) {
        return (int) number(column);
    }

    public String text(TextColumn column) {
        return text(column.name());
    }

    /** The label of the choice. */
    public String text(ChoiceColumn<?> column) {
        return text(column.name());
    }

    public RowImage with(NumberColumn column, long value) {
        return with(column.name(), value);
    }

    public RowImage with(TextColumn column, String value) {
        return with(column.name(), value);
    }

    public <E extends Enum<E>> RowImage with(ChoiceColumn<E> column, E value) {
        return with(column.name(), ChoiceColumn.label(value));
    }

    private RowImage with(String name, Object value) {
        if (set == null) return new RowImage(layout, words, start, end, Collections.singletonMap(name, value));
        Map<String, Object> more = new LinkedHashMap<>(set);
        more.put(name, value);
        return new RowImage(layout, words, start, end, more);
    }

    private long number(Field field) {
        return start + field.offset() < end ? words[start + field.offset()] : 0;
    }

    private String text(String name) {
        if (set != null && set.get(name) instanceof String text) return text;
        Field field = layout.field(name);
        return field == null || field.isNumber() ? "" : text(field);
    }

    private String text(Field field) {
        List<String> labels = field.labels();
        if (labels != null) {
            long choice = number(field);
            return choice >= 0 && choice < labels.size() ? labels.get((int) choice) : "unknown";
        }
        int from = start + field.offset();
        return from >= end ? "" : RowLayout.text(words, from, Math.min(from + field.words(), end));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowImage row && values().equals(row.values());
    }

    @Override
    public int hashCode() {
        return values().hashCode();
    }

    @Override
    public String toString() {
        return values().toString();
    }
}
