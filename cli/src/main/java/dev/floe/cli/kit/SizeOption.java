package dev.floe.cli.kit;

import dev.floe.engine.variable.Quantities;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** An option's size in bytes. */
public final class SizeOption implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        return Quantities.size(text)
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not a size such as 8, 64k or 1.5MiB"));
    }
}
