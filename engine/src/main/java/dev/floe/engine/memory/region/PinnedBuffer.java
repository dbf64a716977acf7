package dev.floe.engine.memory.region;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.buffer.AllocatedBuffer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.text.Log;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A part of an allocated buffer that is registered with a network card. Freeing the buffer, or closing
 * the region, first asks for it back; memory that does not come back in time is never used again.
 */
public final class PinnedBuffer {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    final AllocatedBuffer buffer;
    final @Nullable Registration region;
    private final Set<PinnedBuffer> open;
    private final Rdma.Pin pin;
    private volatile Predicate<Duration> takeBack = _ -> false;

    PinnedBuffer(
            Set<PinnedBuffer> open, AllocatedBuffer buffer, @Nullable Registration region, Supplier<Rdma.Pin> pinning) {
        this.open = open;
        this.buffer = buffer;
        this.region = region;
        // It is listed first, so that a free which comes during the pinning finds it.
        open.add(this);
        try {
            pin = pinning.get();
        } catch (RequestException e) {
            open.remove(this);
            throw e;
        }
    }

    public Rdma.Pin pin() {
        return pin;
    }

    /** Sets how any thread gets the memory back within a time. Until then it cannot. */
    public void onRecall(Predicate<Duration> action) {
        takeBack = action;
    }

    void recall() {
        if (takeBack.test(PATIENCE)) return;
        buffer.taint();
        open.remove(this);
        Log.warn("the network is in the middle of an access to " + buffer + ", which it may still finish."
                + " That memory will not be used again.");
    }

    /** Closes it although nobody will say that the network has finished. */
    public void forfeit() {
        buffer.taint();
        close();
    }

    public void close() {
        pin.release().run();
        open.remove(this);
    }
}
