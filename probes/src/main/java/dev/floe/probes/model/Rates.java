package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Traffic per second. */
public record Rates(double messagesSent, double bytesSent, double messagesReceived, double bytesReceived) {
    public static final Rates NONE = new Rates(0, 0, 0, 0);

    /** The rates of what moved between two readings of one process. */
    static Rates of(Traffic moved, ProcessState earlier, ProcessState later) {
        double seconds = (later.reading().readAt() - earlier.reading().readAt()) / 1e3;
        if (seconds <= 0) return NONE;
        return new Rates(
                moved.messagesSent() / seconds,
                moved.bytesSent() / seconds,
                moved.messagesReceived() / seconds,
                moved.bytesReceived() / seconds);
    }

    Rates plus(Rates other) {
        return new Rates(
                messagesSent + other.messagesSent,
                bytesSent + other.bytesSent,
                messagesReceived + other.messagesReceived,
                bytesReceived + other.bytesReceived);
    }

    /** The busier direction, since a service may only receive. */
    public double messages() {
        return Math.max(messagesSent, messagesReceived);
    }

    public double bytes() {
        return Math.max(bytesSent, bytesReceived);
    }

    static List<Rates> append(List<Rates> history, Rates latest) {
        List<Rates> longer = new ArrayList<>(history.subList(history.size() < Series.KEPT ? 0 : 1, history.size()));
        longer.add(latest);
        return Collections.unmodifiableList(longer);
    }
}
