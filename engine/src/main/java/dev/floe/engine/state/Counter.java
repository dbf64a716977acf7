package dev.floe.engine.state;

import static dev.floe.engine.schema.CounterSchema.HELP;
import static dev.floe.engine.schema.CounterSchema.NAME;
import static dev.floe.engine.schema.CounterSchema.VALUE;

import dev.floe.engine.schema.CounterSchema;
import java.util.HashMap;
import java.util.Map;

/** A named count in the state file. It lasts as long as the process, and any thread may add to it. */
public final class Counter {
    private static final Table TABLE = new Table(CounterSchema.TABLE, 512);
    private static final Map<String, Counter> BY_NAME = new HashMap<>();

    private final long row;

    private Counter(String name, String help) {
        row = TABLE.begin();
        NAME.set(row, name);
        HELP.set(row, help);
        Table.publish(row);
    }

    /** The counter of this name, made at the first call. Names are spelled like variables: {@code worker_sleeps}. */
    public static synchronized Counter named(String name, String help) {
        Counter counter = BY_NAME.get(name);
        if (counter == null) {
            counter = new Counter(name, help);
            BY_NAME.put(name, counter);
        }
        return counter;
    }

    /** An atomic add: too slow for a path that every small message takes. */
    public void add(long delta) {
        VALUE.addAtomically(row, delta);
    }

    public long value() {
        return VALUE.get(row);
    }
}
