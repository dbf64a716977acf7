package dev.floe.engine.bootstrap;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.spi.UnavailableException;
import java.util.Map;

/** The environment variables that a launcher set. */
record Environment(Map<String, String> variables) {
    boolean has(String name) {
        return !variables.getOrDefault(name, "").isEmpty();
    }

    /** Keeps a rank's subprocess from taking the rank's place, unless the user has demanded this component. */
    void requireOwn(String component, String... identity) throws UnavailableException {
        if (!BootstrapVariables.demands(component) && Ancestors.inheritedFromJvm(this, identity)) {
            throw new UnavailableException(identity[0] + " belongs to the JVM that started this one");
        }
    }

    String text(String name) {
        String value = variables.get(name);
        if (value == null)
            throw new ConfigurationException("the launcher's environment is incomplete: " + name + " is not set");
        return value;
    }

    int number(String name) {
        try {
            return Integer.parseInt(text(name).strip());
        } catch (NumberFormatException e) {
            throw new ConfigurationException("the launcher's " + name + " is '" + text(name) + "', not a number");
        }
    }

    int number(String name, int otherwise) {
        return has(name) ? number(name) : otherwise;
    }
}
