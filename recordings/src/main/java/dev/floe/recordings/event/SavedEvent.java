package dev.floe.recordings.event;

import dev.floe.engine.schema.EventSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.ProcessState;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An event that is kept in memory, or as a row of a snapshot. There the columns that all events have begin with {@code @}. */
public record SavedEvent(
        String type, long start, long end, String thread, long threadId, String site, Map<String, Object> fields)
        implements Event {
    public SavedEvent {
        fields = Collections.unmodifiableMap(new TreeMap<>(fields));
    }

    public static SavedEvent copyOf(Event event) {
        return new SavedEvent(
                event.type(),
                event.start(),
                event.end(),
                event.thread(),
                event.threadId(),
                event.site(),
                event.fields());
    }

    public static List<SavedEvent> allIn(ProcessState process) {
        return process.reading().image().table(EventSchema.TABLE).rows().stream()
                .map(SavedEvent::of)
                .toList();
    }

    private static SavedEvent of(RowImage row) {
        Map<String, Object> fields = new HashMap<>(row.values());
        fields.keySet().removeIf(column -> column.startsWith("@"));
        return new SavedEvent(
                row.text(EventSchema.TYPE),
                row.number(EventSchema.START),
                row.number(EventSchema.END),
                row.text(EventSchema.THREAD),
                row.number(EventSchema.THREAD_ID),
                row.text(EventSchema.SITE),
                fields);
    }

    public RowImage row() {
        return new RowImage(fields)
                .with(EventSchema.TYPE, type)
                .with(EventSchema.START, start)
                .with(EventSchema.END, end)
                .with(EventSchema.THREAD, thread)
                .with(EventSchema.THREAD_ID, threadId)
                .with(EventSchema.SITE, site);
    }

    @Override
    public long number(String field) {
        return fields.get(field) instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public String text(String field) {
        return fields.get(field) instanceof String text ? text : "";
    }
}
