package dev.floe.engine.api;

/** A setting is wrong. A process that this exception ends exits with status 2 and prints no stack trace. */
public final class ConfigurationException extends FloeException {
    /** Creates an exception whose message names the setting, its origin and what is allowed. */
    public ConfigurationException(String message) {
        super(message);
    }
}
