package dev.floe.engine.state;

import java.util.HashMap;
import java.util.Map;

/** A named count in the state file. It lasts as long as the process, and any thread may add to it. */
public final class Counter {
    private static final Table TABLE = new Table("counters", 512);
    private static final NumberColumn VALUE = TABLE.number("value");
    private static final TextColumn NAME = TABLE.text("name", 64);
    private static final TextColumn HELP = TABLE.text("help", 176);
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
