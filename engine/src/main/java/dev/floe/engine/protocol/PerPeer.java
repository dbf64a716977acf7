package dev.floe.engine.protocol;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** State that a service keeps for each peer, made when it is first needed. */
public final class PerPeer<T> {
    static final int MAX_COUNT = 8;

    private final Channels channels;
    private final int index;
    private final Class<T> type;
    private final Function<Channel, T> factory;

    public PerPeer(Channels channels, Class<T> type, Function<Channel, T> factory) {
        index = Objects.checkIndex(channels.nextAttachment(), MAX_COUNT);
        this.channels = channels;
        this.type = type;
        this.factory = factory;
    }

    public T of(Channel channel) {
        T known = existing(channel);
        if (known != null) return known;
        T made = factory.apply(channel);
        channel.attachments()[index] = made;
        return made;
    }

    public @Nullable T existing(Channel channel) {
        return type.cast(channel.attachments()[index]);
    }

    /** Runs an action on each live peer's state, about twenty times a second. */
    public void everyTick(Consumer<T> action) {
        channels.everyTick(channel -> {
            T state = existing(channel);
            if (state != null) action.accept(state);
        });
    }
}
