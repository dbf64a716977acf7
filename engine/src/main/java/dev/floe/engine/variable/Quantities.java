package dev.floe.engine.variable;

import java.time.Duration;
import java.util.Optional;

/** Reads a size or a time that belongs to no variable, such as an option's, in the variables' syntax. */
public final class Quantities {
    private Quantities() {}

    /** Gives the bytes of {@code 64k} or {@code 1.5MiB}, the largest long for {@code inf}, and nothing for bad text. */
    public static Optional<Long> size(String text) {
        return Optional.ofNullable(new Quantity.Size().parse(text.strip()));
    }

    /** Gives the time of {@code 200ms} or {@code 1.5}, {@link Variable#FOREVER} for {@code inf}, and nothing for bad text. */
    public static Optional<Duration> time(String text) {
        return Optional.ofNullable(new Quantity.Time().parse(text.strip()));
    }
}
