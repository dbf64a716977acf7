package dev.floe.engine.variable;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Subscribers that any thread may add, remove or walk. */
public final class Listeners<L> implements Iterable<L> {
    private final List<L> listeners = new CopyOnWriteArrayList<>();

    public Handle add(L listener) {
        listeners.add(listener);
        return new Handle() {
            private boolean closed;

            @Override
            public synchronized void close() {
                if (!closed) listeners.remove(listener);
                closed = true;
            }
        };
    }

    @Override
    public Iterator<L> iterator() {
        return listeners.iterator();
    }
}
