package dev.floe.engine.state;

import java.util.Map;

/**
 * A copy of one row. A column that the writer's release did not have reads as 0 or as empty text.
 *
 * @param values a {@code Long} or a {@code String} for each column
 */
public record RowImage(Map<String, Object> values) {
    public long number(String column) {
        return values.get(column) instanceof Number number ? number.longValue() : 0;
    }

    public int integer(String column) {
        return (int) number(column);
    }

    public String text(String column) {
        return values.get(column) instanceof String text ? text : "";
    }
}
