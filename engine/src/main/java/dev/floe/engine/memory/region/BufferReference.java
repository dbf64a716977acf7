package dev.floe.engine.memory.region;

import dev.floe.engine.memory.buffer.AllocatedBuffer;
import dev.floe.engine.text.Log;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An allocated buffer that a network card is working on. Freeing it, or closing the region, first asks for it back;
 * memory that does not come back in time is never used again.
 */
public final class BufferReference implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    final AllocatedBuffer buffer;
    final @Nullable Registration region;
    private final Set<BufferReference> open;
    private volatile Predicate<Duration> takeBack = _ -> false;

    BufferReference(Set<BufferReference> open, AllocatedBuffer buffer, @Nullable Registration region) {
        this.open = open;
        this.buffer = buffer;
        this.region = region;
        open.add(this);
    }

    /** Sets how any thread gets the memory back within a time. Until then it cannot. */
    public void onRecall(Predicate<Duration> action) {
        takeBack = action;
    }

    void recall() {
        if (takeBack.test(PATIENCE)) return;
        forfeit();
        Log.warn("the network is in the middle of an access to " + buffer + ", which it may still finish."
                + " That memory will not be used again.");
    }

    /** Ends a loan of which nobody will say that the network has finished. */
    public void forfeit() {
        buffer.taint();
        close();
    }

    @Override
    public void close() {
        open.remove(this);
    }
}
