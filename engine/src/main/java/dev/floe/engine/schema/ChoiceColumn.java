package dev.floe.engine.schema;

import dev.floe.engine.os.Raw;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A column that holds an enum. Writing it costs one store; readers see its name in lower case, with hyphens. */
public record ChoiceColumn<E extends Enum<E>>(String name, int offset, List<E> choices, List<String> labels)
        implements Column {
    static <E extends Enum<E>> ChoiceColumn<E> of(String name, int offset, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        List<String> labels = new ArrayList<>();
        for (E choice : choices) labels.add(label(choice));
        return new ChoiceColumn<>(name, offset, choices, List.copyOf(labels));
    }

    public Optional<E> choiceOf(String label) {
        int index = labels.indexOf(label);
        return index < 0 ? Optional.empty() : Optional.of(choices.get(index));
    }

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
