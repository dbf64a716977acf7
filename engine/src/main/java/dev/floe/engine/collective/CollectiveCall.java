package dev.floe.engine.collective;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.event.CollectiveEvent;
import dev.floe.engine.event.Events;
import dev.floe.engine.os.Raw;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.CollectiveKind;
import dev.floe.engine.text.Text;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The collective that a group is in, and the checked transfers that algorithms are made of. Each transfer is over when
 * its method returns or throws. A group reuses one instance for all its collectives.
 */
sealed class CollectiveCall permits RecordedCall {
    final int rank;
    final int size;
    final CollectiveChannel wire;
    private final long row;
    private final ScratchMemory scratch = new ScratchMemory();
    private CollectiveKind kind = CollectiveKind.NONE;
    private long sequence;
    private long bytes;
    private @Nullable Reduction reduction;
    long tag;
    private boolean active;
    private volatile boolean released;
    private boolean freed;
    private @Nullable CollectiveEvent event;

    CollectiveCall(CollectiveChannel wire, int rank, int size) {
        this.wire = wire;
        this.rank = rank;
        this.size = size;
        row = GroupRow.add(wire, rank, size);
    }

    /** A copy of the collective that a group has just counted. */
    CollectiveCall(CollectiveCall counted) {
        wire = counted.wire;
        rank = counted.rank;
        size = counted.size;
        row = counted.row;
        kind = counted.kind;
        sequence = counted.sequence;
        bytes = counted.bytes;
        reduction = counted.reduction;
        tag = counted.tag;
    }

    /** Begins a collective; {@code shape} stands for the sizes that every rank must have passed. */
    void enter(CollectiveKind kind, int root, long bytes, long shape, @Nullable Reduction reduction) {
        count(kind, root, bytes, shape, reduction);
        if (Events.collectives) beginEvent(root);
    }

    /** Takes the next place in the group's order for a non-blocking collective, which leaves the group free for others. */
    RecordedCall record(CollectiveKind kind, int root, long bytes, @Nullable Reduction reduction) {
        count(kind, root, bytes, bytes, reduction);
        try {
            return new RecordedCall(this);
        } finally {
            leave();
        }
    }

    private void count(CollectiveKind kind, int root, long bytes, long shape, @Nullable Reduction reduction) {
        if (active) {
            throw new IllegalStateException("Cannot start " + ChoiceColumn.label(kind) + " while the group is in "
                    + describe() + ". A group runs one collective at a time; split off a group for each thread.");
        }
        long arguments =
                reduction == null ? shape : CollectiveTag.mix(reduction.name().hashCode(), shape);
        active = true;
        this.kind = kind;
        this.bytes = bytes;
        this.reduction = reduction;
        tag = CollectiveTag.of(kind, root, ++sequence, arguments);
        GroupRow.enter(row, kind, sequence, root, bytes);
    }

    private void beginEvent(int root) {
        event = new CollectiveEvent();
        event.set(ChoiceColumn.label(kind), wire.context(), sequence, size, wire.jobRank(0), root, bytes);
        event.begin();
    }

    void leave() {
        if (event != null) {
            event.commit();
            event = null;
        }
        GroupRow.leave(row);
        active = false;
        if (released) free();
    }

    /** Frees the row and the scratch memory, or leaves that to the thread that is still in a collective. */
    void release() {
        released = true;
        if (!active) free();
    }

    private synchronized void free() {
        if (freed) return;
        freed = true;
        GroupRow.free(row);
        scratch.release();
    }

    CollectiveKind kind() {
        return kind;
    }

    int root() {
        return CollectiveTag.root(tag);
    }

    /** The rank at a distance from this one around the ring, in either direction but at most once around. */
    int neighbour(int distance) {
        return wrap(rank + distance);
    }

    /** Brings a number that is at most one turn out of the ring of ranks back into it. */
    int wrap(int index) {
        if (index < 0) return index + size;
        return index < size ? index : index - size;
    }

    MemorySegment scratch(long atLeast) {
        return scratch.atLeast(atLeast);
    }

    void copy(MemorySegment from, MemorySegment into, long length) {
        Raw.copy(from, 0, into, 0, length);
    }

    void send(int peer, MemorySegment data, long offset, long length) {
        wire.await(wire.send(peer, tag, data, offset, length));
    }

    void receive(int peer, MemorySegment buffer, long offset, long length) {
        long received = wire.tryReceive(peer, tag, buffer, offset, length);
        boolean sameArguments = received >= 0;
        if (received < 0) {
            received = awaitMessage(peer, buffer, offset, length);
            sameArguments = wire.matchedTag() == tag;
        }
        if (received != length || !sameArguments) throw disagreement(peer, difference(received, length), null);
    }

    static String difference(long received, long expected) {
        return received == expected
                ? "passed other arguments"
                : "sent " + Text.count(received, "byte") + " instead of " + expected;
    }

    private long awaitMessage(int peer, MemorySegment buffer, long offset, long length) {
        try {
            return wire.await(wire.receive(peer, tag, CollectiveTag.MATCHED_BITS, buffer, offset, length));
        } catch (RequestException e) {
            if (e.kind() != RequestException.Kind.TRUNCATED) throw e;
            throw disagreement(peer, excess(length), e);
        }
    }

    static String excess(long expected) {
        return "sent more than the " + Text.count(expected, "byte") + " expected";
    }
    /** Sends and receives at once, so that ranks that do so in a cycle do not wait for each other. */
    void exchange(
            int to,
            MemorySegment data,
            long dataOffset,
            long dataLength,
            int from,
            MemorySegment buffer,
            long bufferOffset,
            long bufferLength) {
        Request sending = wire.send(to, tag, data, dataOffset, dataLength);
        try {
            receive(from, buffer, bufferOffset, bufferLength);
        } catch (RuntimeException | Error e) {
            wire.abandon(sending);
            throw e;
        }
        wire.await(sending);
    }

    void send(int peer, RankBlocks parts, int index) {
        send(peer, parts.segment(index), parts.offset(index), parts.length(index));
    }

    void receive(int peer, RankBlocks parts, int index) {
        receive(peer, parts.segment(index), parts.offset(index), parts.length(index));
    }

    void exchange(int to, RankBlocks outgoing, int sent, int from, RankBlocks incoming, int received) {
        exchange(
                to,
                outgoing.segment(sent),
                outgoing.offset(sent),
                outgoing.length(sent),
                from,
                incoming.segment(received),
                incoming.offset(received),
                incoming.length(received));
    }

    private FloeException disagreement(int peer, String what, @Nullable Throwable cause) {
        return new FloeException("The ranks disagree in " + describe() + ": " + contrast(peer, what), cause);
    }

    /** Sets what this rank passed against what a peer did. */
    String contrast(int peer, String what) {
        String mine = Text.count(bytes, "byte") + (reduction == null ? "" : " and " + reduction.name());
        return name(rank) + " passed " + mine + ", but " + name(peer) + " " + what
                + ". All ranks must pass matching sizes" + (reduction == null ? "." : " and the same reduction.");
    }

    private String name(int member) {
        int jobRank = wire.jobRank(member);
        return "rank " + member + (jobRank == member ? "" : " (rank " + jobRank + " of the job)");
    }

    String describe() {
        return ChoiceColumn.label(kind) + " (collective " + sequence + ")";
    }
}
