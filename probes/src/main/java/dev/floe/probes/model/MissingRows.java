package dev.floe.probes.model;

import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.text.Text;
import java.util.StringJoiner;

/**
 * Rows that a reading lacks.
 *
 * @param leftOut rows that found their table full
 * @param torn rows whose writer was halfway through them
 */
public record MissingRows(String table, long leftOut, int torn) {
    public String describe() {
        StringJoiner parts = new StringJoiner("; ");
        if (leftOut > 0) {
            String cure = table.equals(QueueSchema.TABLE.name()) ? " (state_queue_rows sets its size)" : "";
            parts.add("the " + table + " table is full and left out " + Text.count(leftOut, "row") + cure);
        }
        if (torn > 0) parts.add("skipped " + Text.count(torn, "half-written row") + " of the " + table + " table");
        return parts.toString();
    }
}
