package dev.floe.engine.component;

import java.util.Locale;

/**
 * What became of a component.
 *
 * @param reason why it is excluded, rejected or failed; otherwise empty
 */
public record ComponentStatus(String framework, String name, int priority, State state, String reason) {
    /** A step in a component's life. */
    public enum State {
        REGISTERED,
        /** Left out by the framework's selection variable. */
        EXCLUDED,
        SELECTED,
        /** Said, when it was opened, that it cannot work here. */
        REJECTED,
        OPEN,
        /** Threw while it was opened or closed. */
        FAILED,
        CLOSED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
