package dev.floe.recordings.event;

import java.util.Map;

/** One event. Times are nanoseconds since the epoch by its own host's clock. A field that it lacks is 0 or empty. */
public interface Event {
    /** Such as {@code dev.floe.Send} or {@code jdk.GCPhasePause}. */
    String type();

    long start();

    long end();

    String thread();

    /** Tells apart the threads of one name; 0 if it is not known. */
    long threadId();

    /** Equal for the events of one thread, as far as they tell. */
    default String threadKey() {
        return threadId() == 0 ? "named " + thread() : Long.toString(threadId());
    }

    /** The innermost frame outside the engine and the JDK, if a stack was recorded. */
    String site();

    /** A flag is 1 or 0. */
    long number(String field);

    String text(String field);

    /** The event's own fields, each a {@code Long} or a {@code String}. */
    Map<String, Object> fields();

    default int integer(String field) {
        return (int) number(field);
    }

    /** The type without its prefix. */
    default String name() {
        return type().substring(type().lastIndexOf('.') + 1);
    }

    /** Whether it is Floe's, or tells of the JVM's pauses and work. Other events may hold secrets. */
    static boolean isWanted(String type) {
        return switch (type) {
            case "jdk.GCPhasePause",
                    "jdk.SafepointBegin",
                    "jdk.ExecuteVMOperation",
                    "jdk.Compilation",
                    "jdk.DataLoss",
                    "jdk.ActiveRecording" -> true;
            default -> type.startsWith("dev.floe.");
        };
    }

    /** Whether it is only a reading of counters, and tells of nothing that happened. */
    default boolean isPeriodic() {
        return switch (name()) {
            case "Identity",
                    "Traffic",
                    "PoolStatistics",
                    "CacheStatistics",
                    "ConnectionStatistics",
                    "Counter",
                    "ActiveRecording",
                    "ActiveSetting" -> true;
            default -> false;
        };
    }
}
