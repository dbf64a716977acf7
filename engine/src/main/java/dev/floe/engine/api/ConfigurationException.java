package dev.floe.engine.api;

/**
 * A setting is wrong. If nothing catches it in the main thread, or in any thread of a rank that {@code floe} started,
 * the process prints the message alone and exits with status 2.
 */
public final class ConfigurationException extends FloeException {
    /** Creates an exception whose message names the setting, its origin and what is allowed. */
    public ConfigurationException(String message) {
        super(message);
    }
}
