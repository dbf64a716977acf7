package dev.floe.recordings.event;

import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.ProcessState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An event as a row of a snapshot. The columns that all events have begin with {@code @}. */
public record SavedEvent(RowImage row) implements Event {
    /** The table of a saved reading that holds the events. */
    public static final String TABLE = "events";

    public static SavedEvent copyOf(Event event) {
        return of(event.type(), event.start(), event.end(), event.thread(), event.site(), event.fields());
    }

    public static SavedEvent of(
            String type, long start, long end, String thread, String site, Map<String, Object> fields) {
        Map<String, Object> values = new TreeMap<>(fields);
        values.putAll(Map.of("@type", type, "@start", start, "@end", end, "@thread", thread, "@site", site));
        return new SavedEvent(new RowImage(values));
    }

    public static List<SavedEvent> allIn(ProcessState process) {
        return process.reading().image().table(TABLE).rows().stream()
                .map(SavedEvent::new)
                .toList();
    }

    @Override
    public String type() {
        return row.text("@type");
    }

    @Override
    public long start() {
        return row.number("@start");
    }

    @Override
    public long end() {
        return row.number("@end");
    }

    @Override
    public String thread() {
        return row.text("@thread");
    }

    @Override
    public String site() {
        return row.text("@site");
    }

    @Override
    public long number(String field) {
        return row.number(field);
    }

    @Override
    public String text(String field) {
        return row.text(field);
    }

    @Override
    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>(row.values());
        fields.keySet().removeIf(column -> column.startsWith("@"));
        return fields;
    }
}
