package dev.floe.recordings.event;

import dev.floe.engine.schema.EventSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.ProcessState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An event as a row of a snapshot. The columns that all events have begin with {@code @}. */
public record SavedEvent(RowImage row) implements Event {

    public static SavedEvent copyOf(Event event) {
        return of(event.type(), event.start(), event.end(), event.thread(), event.site(), event.fields())
                .onThread(event.threadId());
    }

    public SavedEvent onThread(long id) {
        return new SavedEvent(row.with(EventSchema.THREAD_ID, id));
    }

    public static SavedEvent of(
            String type, long start, long end, String thread, String site, Map<String, Object> fields) {
        Map<String, Object> values = new TreeMap<>(fields);
        values.putAll(Map.of(
                EventSchema.TYPE.name(),
                type,
                EventSchema.START.name(),
                start,
                EventSchema.END.name(),
                end,
                EventSchema.THREAD.name(),
                thread,
                EventSchema.SITE.name(),
                site));
        return new SavedEvent(new RowImage(values));
    }

    public static List<SavedEvent> allIn(ProcessState process) {
        return process.reading().image().table(EventSchema.TABLE).rows().stream()
                .map(SavedEvent::new)
                .toList();
    }

    @Override
    public String type() {
        return row.text(EventSchema.TYPE);
    }

    @Override
    public long start() {
        return row.number(EventSchema.START);
    }

    @Override
    public long end() {
        return row.number(EventSchema.END);
    }

    @Override
    public String thread() {
        return row.text(EventSchema.THREAD);
    }

    @Override
    public long threadId() {
        return row.number(EventSchema.THREAD_ID);
    }

    @Override
    public String site() {
        return row.text(EventSchema.SITE);
    }

    @Override
    public long number(String field) {
        return row.values().get(field) instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public String text(String field) {
        return row.values().get(field) instanceof String text ? text : "";
    }

    @Override
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>(row.values());
        fields.keySet().removeIf(column -> column.startsWith("@"));
        return fields;
    }
}
