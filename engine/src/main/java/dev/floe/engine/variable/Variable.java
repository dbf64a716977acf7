package dev.floe.engine.variable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of a setting. Its value belongs to a {@link Registry}, so it outlives the component that declared it.
 * Every method is safe on any thread.
 */
public final class Variable<T> {

    /** The value of a time that is set to {@code inf}: the longest that can be counted in nanoseconds. */
    public static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    private final String name;
    final ValueType<T> type;
    private final String defaultText;
    private final String help;
    private final int level;
    private final Scope scope;
    private final boolean perWorker;
    private final List<String> synonyms;
    private final Registry registry;
    private final Cell<T> cell;

    private Variable(Builder<T> builder, Registry registry) {
        name = builder.name;
        type = builder.type;
        defaultText = builder.defaultText;
        help = builder.help;
        level = builder.level;
        scope = builder.scope;
        perWorker = builder.perWorker;
        synonyms = List.copyOf(builder.synonyms);
        this.registry = registry;
        cell = new Cell<>(this);
        registry.add(cell);
    }

    public static Builder<Long> size(String name, String defaultText) {
        return new Builder<>(name, defaultText, new Quantity.Size());
    }

    public static Builder<Long> integer(String name, String defaultText) {
        return new Builder<>(name, defaultText, new Quantity.Count());
    }

    public static Builder<Duration> time(String name, String defaultText) {
        return new Builder<>(name, defaultText, new Quantity.Time());
    }

    public static Builder<Boolean> flag(String name, String defaultText) {
        return new Builder<>(name, defaultText, new ValueType.Flag());
    }

    public static Builder<String> text(String name, String defaultText) {
        return new Builder<>(name, defaultText, new ValueType.AnyText());
    }

    public static <E extends Enum<E>> Builder<E> choice(String name, String defaultText, Class<E> type) {
        return new Builder<>(name, defaultText, new ValueType.Choice<>(List.of(type.getEnumConstants())));
    }

    public static <E extends Enum<E>> Builder<List<E>> choices(String name, String defaultText, Class<E> type) {
        return new Builder<>(
                name, defaultText, new ValueType.Choices<>(new ValueType.Choice<>(List.of(type.getEnumConstants()))));
    }

    public static Builder<Selection> selection(String name, String defaultText) {
        return new Builder<>(name, defaultText, new ValueType.Selected());
    }

    /** Gives the value in the registry that this was declared in, at the cost of one volatile read. */
    public T get() {
        return cell.value();
    }

    /** Runs an action after each change of the value, on the thread that made it: often the control socket's. */
    public Handle onChange(Runnable action) {
        return registry.listen((before, after) -> {
            if (equals(after.variable()) && !before.value().equals(after.value())) action.run();
        });
    }

    /** Gives the value's text, its origin and what it shadows. */
    public Resolved resolved() {
        return cell.resolve();
    }

    public String name() {
        return name;
    }

    /** Gives the first word of the name. */
    public String framework() {
        int end = name.indexOf('_');
        return end < 0 ? name : name.substring(0, end);
    }

    /** Gives size, integer, time, flag, text, choice, list or selection. */
    public String typeName() {
        return type.name;
    }

    /** Completes the sentence "It must be ...". */
    public String allowed() {
        return type.allowed();
    }

    /** Gives the words that a flag, a choice or a list takes; nothing for other types. */
    public List<String> allowedWords() {
        return type.words;
    }

    public String defaultText() {
        return defaultText;
    }

    public String help() {
        return help;
    }

    /** Gives the MPI_T verbosity: 1 to 3 for users, 4 to 6 for tuners, 7 to 9 for developers. */
    public int level() {
        return level;
    }

    public Scope scope() {
        return scope;
    }

    /** Whether a worker may have a value of its own. The engine reads such a variable through {@link Overrides}. */
    public boolean isPerWorker() {
        return perWorker;
    }

    boolean isSetAtRunTime() {
        return cell.isSetAtRunTime();
    }

    /** Gives null for text that is not allowed. */
    @Nullable
    T parse(String text) {
        return type.parse(text.strip());
    }

    public List<String> synonyms() {
        return synonyms;
    }

    @Override
    public String toString() {
        return name;
    }

    /** The parts of a declaration. */
    public static final class Builder<T> {
        private final String name;
        private final String defaultText;
        private final ValueType<T> type;
        private final List<String> synonyms = new ArrayList<>();
        private String help = "";
        private int level = 9;
        private Scope scope = Scope.READ_ONLY;
        private boolean perWorker;

        private Builder(String name, String defaultText, ValueType<T> type) {
            this.name = name;
            this.defaultText = defaultText;
            this.type = type;
        }

        /** Bounds a size, an integer or a time in nanoseconds. Both ends are allowed. */
        public Builder<T> range(long min, long max) {
            quantity().limit(min, max);
            return this;
        }

        /** Bounds a size, an integer or a time by values in its own syntax, such as {@code 1ms} and {@code inf}. */
        public Builder<T> range(String min, String max) {
            Long low = quantity().amount(min);
            Long high = quantity().amount(max);
            if (low == null || high == null) throw new IllegalArgumentException(name + " has a bad range");
            return range(low, high);
        }

        public Builder<T> level(int level) {
            if (level < 1 || level > 9) throw new IllegalArgumentException(name + " needs a level from 1 to 9");
            this.level = level;
            return this;
        }

        public Builder<T> help(String help) {
            this.help = help;
            return this;
        }

        public Builder<T> scope(Scope scope) {
            this.scope = scope;
            return this;
        }

        public Builder<T> perWorker() {
            perWorker = true;
            return this;
        }

        public Builder<T> synonym(String otherName) {
            synonyms.add(otherName);
            return this;
        }

        /** Registers the variable in the process's registry. A user's bad value waits for {@link Registry#validate}. */
        public Variable<T> declare() {
            return declareIn(Registry.global());
        }

        public Variable<T> declareIn(Registry registry) {
            return new Variable<>(this, registry);
        }

        private Quantity<T> quantity() {
            if (type instanceof Quantity<T> quantity) return quantity;
            throw new IllegalArgumentException(name + " is not a number");
        }
    }
}
