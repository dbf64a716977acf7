package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.MatchTable;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive. It outlives its sender's connection. The objects are pooled. */
public final class UnexpectedMessage {
    /** For {@link #element}. */
    static final int NOT_POOLED = -1;

    @Nullable
    Channel sender;

    public int peer;
    public int context;
    public long tag;
    public long length;

    /** Whether the data are still with the sender, whose request then has this id. */
    boolean isOffer;

    long offerId;

    // Where an eager message's data lie.
    MemorySegment segment = MemorySegment.NULL;
    long offset;
    int element;

    long row;

    @Nullable
    UnexpectedMessage older;

    @Nullable
    UnexpectedMessage newer;

    MatchTable.@Nullable Entry<UnexpectedMessage> matchEntry;

    public Channel sender() {
        return Objects.requireNonNull(sender);
    }
}
