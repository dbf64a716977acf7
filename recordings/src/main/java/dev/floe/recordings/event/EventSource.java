package dev.floe.recordings.event;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** One process's events. They can be read again, and come in no particular order. */
public interface EventSource {
    /** How the events came to be here, which tells what may be missing. */
    enum Origin {
        RECORDING,
        /** What JFR had flushed of a recording that was never written. */
        RECOVERED,
        SNAPSHOT
    }

    /** What to call it in a message. */
    String name();

    Origin origin();

    /** When its oldest chunk began, in nanoseconds since the epoch; 0 if that is not known. */
    default long beginning() {
        return 0;
    }

    /**
     * Gives each wanted event to an action, and reports the fraction that is done.
     *
     * @throws FloeException with one line, if it is unreadable
     */
    void read(Consumer<Event> action, DoubleConsumer progress);
}
