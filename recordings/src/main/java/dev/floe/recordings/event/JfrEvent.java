package dev.floe.recordings.event;

import dev.floe.engine.text.StackFrames;
import dev.floe.probes.debug.ThreadStack;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import jdk.jfr.ValueDescriptor;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** An event as JFR's parser gives it. */
public record JfrEvent(RecordedEvent event) implements Event {
    private static final Set<String> COMMON = Set.of("startTime", "duration", "eventThread", "stackTrace");

    @Override
    public String type() {
        return event.getEventType().getName();
    }

    @Override
    public long start() {
        return nanos(event.getStartTime());
    }

    @Override
    public long end() {
        return nanos(event.getEndTime());
    }

    private static long nanos(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    @Override
    public String thread() {
        RecordedThread thread = event.getThread();
        if (thread == null) return "";
        String name = thread.getJavaName() != null ? thread.getJavaName() : thread.getOSName();
        return name == null || name.isEmpty() ? "thread " + thread.getId() : name;
    }

    @Override
    public long threadId() {
        RecordedThread thread = event.getThread();
        return thread == null ? 0 : thread.getId();
    }

    @Override
    public String site() {
        RecordedStackTrace stack = event.getStackTrace();
        if (stack == null) return "";
        for (RecordedFrame frame : stack.getFrames()) {
            String type = frame.getMethod().getType().getName();
            if (!StackFrames.isEngines(type) && !StackFrames.isJdks(type)) {
                return ThreadStack.frame(type, frame.getMethod().getName(), frame.getLineNumber());
            }
        }
        return "";
    }

    @Override
    public long number(String field) {
        return plain(value(field)) instanceof Long number ? number : 0;
    }

    @Override
    public String text(String field) {
        return value(field) instanceof String text ? text : "";
    }

    private @Nullable Object value(String field) {
        try {
            return event.getValue(field);
        } catch (IllegalArgumentException absent) {
            return null;
        }
    }

    @Override
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (ValueDescriptor field : event.getFields()) {
            Object value = COMMON.contains(field.getName()) ? null : plain(value(field.getName()));
            if (value != null) fields.put(field.getName(), value);
        }
        return fields;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case Number number -> number.longValue();
            case Boolean flag -> flag ? 1L : 0L;
            case String text -> text;
            case RecordedMethod method -> method.getType().getName() + "." + method.getName();
            case null, default -> null;
        };
    }
}
