package dev.floe.probes.model;

/** Traffic per second. */
public record Rates(double messagesSent, double bytesSent, double messagesReceived, double bytesReceived) {
    public static final Rates NONE = new Rates(0, 0, 0, 0);

    /** The rates between two readings of one process. */
    public static Rates between(ProcessState earlier, ProcessState later) {
        double seconds = (later.reading().readAt() - earlier.reading().readAt()) / 1e3;
        if (seconds <= 0) return NONE;
        Traffic moved = later.traffic().since(earlier.traffic());
        return new Rates(
                moved.messagesSent() / seconds,
                moved.bytesSent() / seconds,
                moved.messagesReceived() / seconds,
                moved.bytesReceived() / seconds);
    }
}
