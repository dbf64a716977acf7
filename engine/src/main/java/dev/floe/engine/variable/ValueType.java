package dev.floe.engine.variable;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How the text of a variable becomes its value. */
abstract class ValueType<T> {
    /** The type's name in listings. */
    final String name;

    /** The words that the type takes, when they can be listed. */
    final List<String> words;

    private final String syntax;

    ValueType(String name, String syntax, List<String> words) {
        this.name = name;
        this.syntax = syntax;
        this.words = words;
    }

    /** Gives the value of stripped text, or null when the text is not allowed. */
    abstract @Nullable T parse(String text);

    /** Completes the sentence "It must be ...". */
    String allowed() {
        return syntax;
    }

    /** Gives the text by which listings show a value. */
    String show(String text, T value) {
        return text;
    }

    private static List<String> items(String text) {
        List<String> items = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            if (!item.isBlank()) items.add(item.strip());
        }
        return items;
    }

    static final class Flag extends ValueType<Boolean> {
        Flag() {
            super("flag", "true or false (also yes/no, on/off, 1/0)", List.of("false", "true"));
        }

        @Override
        @Nullable
        Boolean parse(String text) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "t", "yes", "y", "on", "1", "enable", "enabled" -> Boolean.TRUE;
                case "false", "f", "no", "n", "off", "0", "disable", "disabled" -> Boolean.FALSE;
                default -> null;
            };
        }

        @Override
        String show(String text, Boolean value) {
            return value.toString();
        }
    }

    static final class AnyText extends ValueType<String> {
        AnyText() {
            super("text", "any text", List.of());
        }

        @Override
        String parse(String text) {
            return text;
        }
    }

    static final class Choice<E extends Enum<E>> extends ValueType<E> {
        private final List<E> constants;

        Choice(List<E> constants) {
            super("choice", "one of " + String.join(", ", words(constants)), words(constants));
            this.constants = constants;
        }

        @Override
        @Nullable
        E parse(String text) {
            for (E constant : constants) {
                if (constant.name().equalsIgnoreCase(text.replace('-', '_'))) return constant;
            }
            return null;
        }

        @Override
        String show(String text, E value) {
            return word(value);
        }

        static List<String> words(List<? extends Enum<?>> constants) {
            List<String> words = new ArrayList<>();
            for (Enum<?> constant : constants) words.add(word(constant));
            return List.copyOf(words);
        }

        private static String word(Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    static final class Choices<E extends Enum<E>> extends ValueType<List<E>> {
        private final Choice<E> choice;

        Choices(Choice<E> choice) {
            super("list", "none, or a comma-separated list of " + String.join(", ", choice.words), choice.words);
            this.choice = choice;
        }

        @Override
        @Nullable
        List<E> parse(String text) {
            List<E> chosen = new ArrayList<>();
            for (String item : items(text)) {
                E constant = choice.parse(item);
                if (constant == null) return text.equalsIgnoreCase("none") ? List.of() : null;
                if (!chosen.contains(constant)) chosen.add(constant);
            }
            return List.copyOf(chosen);
        }

        @Override
        String show(String text, List<E> value) {
            return value.isEmpty() ? "none" : String.join(",", Choice.words(value));
        }
    }

    static final class Selected extends ValueType<Selection> {
        Selected() {
            super("selection", "all, a list of names to use (a,b), or a list to leave out (^a,b)", List.of());
        }

        @Override
        @Nullable
        Selection parse(String text) {
            if (text.isEmpty() || text.equalsIgnoreCase("all")) return Selection.ALL;
            boolean exclude = text.startsWith("^");
            List<String> names = new ArrayList<>();
            for (String item : items(text)) {
                // "^a,^b" is plain enough; in "a,^b" nobody can tell what becomes of the other names.
                String name =
                        exclude && item.startsWith("^") ? item.substring(1).strip() : item;
                if (name.isEmpty() || name.contains("^") || name.contains(" ")) return null;
                if (!names.contains(name)) names.add(name);
            }
            return names.isEmpty() ? null : new Selection(!exclude, names);
        }

        @Override
        String show(String text, Selection value) {
            return value.names().isEmpty() ? "all" : value.toString();
        }
    }
}
