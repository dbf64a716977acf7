package dev.floe.engine.variable;

import java.util.List;

/**
 * A variable's value at one moment.
 *
 * @param text the value as listings show it
 * @param setting the setting that won
 * @param shadowed the settings that lost, highest first; the default is the last of them
 */
public record Resolved(Variable<?> variable, Object value, String text, Setting setting, List<Setting> shadowed) {
    public String name() {
        return variable.name();
    }

    public Source source() {
        return setting.source();
    }

    public String origin() {
        return setting.origin();
    }
}
