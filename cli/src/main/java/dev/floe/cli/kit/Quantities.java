package dev.floe.cli.kit;

import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import java.time.Duration;
import java.util.Optional;

/** Reads sizes and times as the variables read them, so that users learn one spelling. */
public final class Quantities {
    private static final String NAME = "quantity";

    private Quantities() {}

    /** Empty when the text is no size. */
    public static Optional<Long> size(String text) {
        return read(Variable.size(NAME, "0"), text);
    }

    /** Empty when the text is no time. */
    public static Optional<Duration> time(String text) {
        return read(Variable.time(NAME, "0s"), text);
    }

    private static <T> Optional<T> read(Variable.Builder<T> kind, String text) {
        Registry registry = new Registry(Settings.NONE.withCommandLine(NAME, text));
        Variable<T> variable = kind.declareIn(registry);
        return registry.check().errors().isEmpty() ? Optional.of(variable.get()) : Optional.empty();
    }
}
