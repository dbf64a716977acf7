package dev.floe.engine.state;

import dev.floe.engine.os.Raw;
import java.util.Locale;

/** A column that holds an enum. Writing it costs one store; readers see its name in lower case, with hyphens. */
public record ChoiceColumn<E extends Enum<E>>(int offset) {
    public int ordinal(long row) {
        return (int) Raw.getLong(row + offset);
    }

    public void set(long row, E value) {
        Raw.putLong(Raw.ranged(row) + offset, value.ordinal());
    }

    /** The name that readers see. */
    public static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
