package dev.floe.cli.kit;

import dev.floe.engine.variable.Quantities;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** An option's length of time. The command line uses it for every {@link Duration}. */
public final class TimeOption implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        return Quantities.time(text)
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not a time such as 500ms, 30s or 2m"));
    }
}
