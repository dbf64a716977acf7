package dev.floe.engine.tool.internal;

import dev.floe.engine.tool.PerformanceVariable.Kind;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one performance variable is read.
 *
 * @param reading a Double for a percentage, a String for a generic variable, and otherwise a Long
 * @param whyGone says so while the resource that is measured does not exist
 * @param peak is there for a watermark
 */
record Gauge(
        String name,
        Kind kind,
        String help,
        List<String> states,
        Supplier<Object> reading,
        Supplier<Optional<String>> whyGone,
        @Nullable Peak peak) {

    Gauge following(Peak followed) {
        return new Gauge(name, kind, help, states, reading, whyGone, followed);
    }

    static Gauge of(String name, Kind kind, String help, Supplier<Object> reading) {
        return new Gauge(name, kind, help, List.of(), reading, Optional::empty, null);
    }

    static Gauge ofLong(String name, Kind kind, String help, LongSupplier reading) {
        return of(name, kind, help, reading::getAsLong);
    }
}
