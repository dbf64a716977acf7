package dev.floe.cli.launch;

import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's time as the variables' times are read. */
public final class TimeOption implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        return parse(text);
    }

    static Duration parse(String text) {
        Registry registry = new Registry(Settings.NONE.withCommandLine("time", text));
        Variable<Duration> time = Variable.time("time", "0s").declareIn(registry);
        if (!registry.check().errors().isEmpty()) {
            throw new TypeConversionException("'" + text + "' is not " + time.allowed());
        }
        return time.get();
    }
}
