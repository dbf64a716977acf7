package dev.floe.cli.inspect;

import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's size as the variables' sizes are read. */
public final class SizeOption implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        Registry registry = new Registry(Settings.NONE.withCommandLine("size", text));
        Variable<Long> size = Variable.size("size", "0").declareIn(registry);
        if (!registry.check().errors().isEmpty() || size.get() < 0) {
            throw new TypeConversionException("'" + text + "' is not a size such as 8, 64k or 1.5MiB");
        }
        return size.get();
    }
}
