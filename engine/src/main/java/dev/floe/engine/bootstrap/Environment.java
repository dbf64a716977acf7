package dev.floe.engine.bootstrap;

import dev.floe.engine.api.FloeException;
import java.util.Map;

/** The environment variables that a launcher set. */
record Environment(Map<String, String> variables) {
    boolean has(String name) {
        return !variables.getOrDefault(name, "").isEmpty();
    }

    String text(String name) {
        String value = variables.get(name);
        if (value == null) throw new FloeException("the launcher's environment is incomplete: " + name + " is not set");
        return value;
    }

    int number(String name) {
        try {
            return Integer.parseInt(text(name).strip());
        } catch (NumberFormatException e) {
            throw new FloeException("the launcher's " + name + " is '" + text(name) + "', not a number", e);
        }
    }

    int number(String name, int otherwise) {
        return has(name) ? number(name) : otherwise;
    }
}
