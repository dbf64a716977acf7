package dev.floe.probes.settings;

import dev.floe.probes.settings.Finding.Severity;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One setting, as the user wrote it.
 *
 * @param prefix what stood before the name, such as {@code OMPI_MCA_}
 * @param value null when only running the script would tell
 */
record Assignment(
        Product product,
        String prefix,
        String name,
        @Nullable String value,
        Layer layer,
        Place place) {
    /** Where a setting is made. A later layer overrides an earlier one. */
    enum Layer {
        SYSTEM_FILE,
        USER_FILE,
        NAMED_FILE,
        ENVIRONMENT,
        EXPORT,
        ONE_COMMAND,
        PROPERTY,
        COMMAND_LINE,
        OVERRIDE_FILE;

        boolean isFile() {
            return name().endsWith("FILE");
        }
    }

    /** Empty for a variable that none of the products reads. */
    static Optional<Assignment> ofEnvironment(String variable, @Nullable String value, Layer layer, Place place) {
        return Product.reading(variable).map(product -> {
            String prefix = product.mcaPrefix();
            return new Assignment(product, prefix, variable.substring(prefix.length()), value, layer, place);
        });
    }

    String written() {
        return prefix + name;
    }

    /** The name as the environment would have it. */
    String environmentName() {
        return product == Product.MPICH ? MpichRules.usualSpelling(name) : product.mcaPrefix() + name;
    }

    /** The same setting, as another product is handed it. */
    Assignment handedTo(Product owner, String itsName) {
        return new Assignment(owner, prefix, itsName, value, layer, place);
    }

    Assignment withValue(@Nullable String other) {
        return new Assignment(product, prefix, name, other, layer, place);
    }

    /** For the message of a finding about another setting. */
    String cited() {
        return written() + (value == null ? "" : "=" + value) + " (" + place + ")";
    }

    Finding error(Check kind, String message) {
        return finding(Severity.ERROR, kind, message);
    }

    Finding warning(Check kind, String message) {
        return finding(Severity.WARNING, kind, message);
    }

    Finding note(Check kind, String message) {
        return finding(Severity.NOTE, kind, message);
    }

    /** Reports the name as unknown, with the nearest one spelt as it would be written in the same place. */
    Finding unknown(Optional<String> nearest) {
        Optional<String> suggestion = nearest.map(known -> prefix + known);
        String message = product.title() + " has no such variable, and ignores it."
                + suggestion.map(known -> " Did you mean " + known + "?").orElse("");
        return new Finding(
                Severity.ERROR, Check.UNKNOWN_NAME, place, written(), value, message, suggestion.orElse(null));
    }

    Finding finding(Severity severity, Check kind, String message) {
        return new Finding(severity, kind, place, written(), value, message, null);
    }
}
