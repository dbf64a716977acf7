package dev.floe.engine.protocol;

import org.jspecify.annotations.Nullable;

/** A first-in, first-out list that is linked through its requests. */
public final class OperationList implements OperationQueue {
    private @Nullable Operation first;
    private @Nullable Operation last;

    public @Nullable Operation first() {
        return first;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public void add(Operation request) {
        request.queue = this;
        request.previous = last;
        request.next = null;
        if (last == null) first = request;
        else last.next = request;
        last = request;
    }

    @Override
    public void remove(Operation request) {
        Operation before = request.previous;
        Operation after = request.next;
        if (before == null) first = after;
        else before.next = after;
        if (after == null) last = before;
        else after.previous = before;
        request.queue = null;
        request.next = null;
        request.previous = null;
    }
}
