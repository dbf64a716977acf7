package dev.floe.engine.state;

import static dev.floe.engine.schema.ErrorSchema.COUNT;
import static dev.floe.engine.schema.ErrorSchema.FIRST_AT;
import static dev.floe.engine.schema.ErrorSchema.KIND;
import static dev.floe.engine.schema.ErrorSchema.LAST_AT;
import static dev.floe.engine.schema.ErrorSchema.MESSAGE;
import static dev.floe.engine.schema.ErrorSchema.PEER;

import dev.floe.engine.schema.ErrorSchema;
import java.util.LinkedHashMap;

/** Errors that the process lived through. Repeats collapse into one row with a count and first and last times. */
public final class ErrorLog {
    /** The counter that takes over a row's count after the row has been freed. */
    public static final String DROPPED = "errors_dropped";

    private static final int CAPACITY = 256;
    private static final Table TABLE = new Table(ErrorSchema.TABLE, CAPACITY);

    private static final LinkedHashMap<String, Long> ROWS = new LinkedHashMap<>(16, 0.75f, true);

    private ErrorLog() {}

    /**
     * Errors of one kind and peer whose messages differ only in their numbers are repeats; the first message stays.
     *
     * @param peer a rank or endpoint id, or -1
     */
    public static synchronized void record(String kind, int peer, String message) {
        String key = kind + " " + peer + " " + message.replaceAll("0x\\p{XDigit}+|\\d+", "#");
        if (ROWS.size() >= CAPACITY && !ROWS.containsKey(key)) dropStalest();
        long now = System.currentTimeMillis();
        Long known = ROWS.get(key);
        long row = known != null ? known : TABLE.begin();
        LAST_AT.set(row, now);
        COUNT.add(row, 1);
        if (known == null) {
            KIND.set(row, kind);
            PEER.set(row, peer);
            FIRST_AT.set(row, now);
            MESSAGE.set(row, message);
            Table.publish(row);
            ROWS.put(key, row);
        }
    }

    private static void dropStalest() {
        long row = ROWS.pollFirstEntry().getValue();
        long count = COUNT.get(row);
        TABLE.free(row);
        Counter.named(DROPPED, "Errors whose rows gave way to newer ones.").add(count);
    }
}
