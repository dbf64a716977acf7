package dev.floe.engine.component;

import dev.floe.engine.api.FloeException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Closes what was pushed, last first and each once, even when some fail. Safe on any thread. */
public final class CloseStack implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    public synchronized <T extends AutoCloseable> T push(T closeable) {
        open.push(closeable);
        return closeable;
    }

    /** Throws the first failure, with the later ones suppressed in it. */
    @Override
    public void close() {
        Throwable failure = closeAll(null);
        if (failure instanceof RuntimeException unchecked) throw unchecked;
        if (failure instanceof Error error) throw error;
        if (failure != null) throw new FloeException("Could not close: " + failure, failure);
    }

    /** Unwinds a set-up that failed, without hiding why: further failures are suppressed in the cause. */
    public void closeAfter(Throwable cause) {
        closeAll(cause);
    }

    private @Nullable Throwable closeAll(@Nullable Throwable cause) {
        Throwable first = cause;
        for (AutoCloseable next = pop(); next != null; next = pop()) {
            try {
                next.close();
            } catch (Exception | Error e) {
                if (first == null) {
                    first = e;
                } else if (!first.equals(e)) {
                    first.addSuppressed(e);
                }
            }
        }
        return first;
    }

    private synchronized @Nullable AutoCloseable pop() {
        return open.poll();
    }
}
