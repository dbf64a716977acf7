package dev.floe.engine.protocol.tag;

import dev.floe.engine.memory.pool.Pool;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.MatchTable;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.schema.QueueSchema;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Messages that came before their receive, in the order of arrival. An eager one keeps its data in a pool element; for
 * an offer, {@code started} is set and the data is still with the sender.
 *
 * <p>A receive that does not want the oldest message looks in an index for its mask and kind of source. An index takes
 * in new messages only when it is asked, so messages that are received in order are never hashed.
 */
final class UnexpectedMessages {
    private static final int SMALLEST = 64;
    private static final int SIZE_CLASSES = 6;
    private static final int CHUNK_BYTES = 128 << 10;
    // With more patterns than this in turn, each search builds an index anew.
    private static final int MAX_INDEXES = 16;

    private final Operations operations;
    private Index[] indexes = {};
    private final Index byOffer = new Index(null, -1);
    private final Index bySender = new Index(null, 0);
    private final Pool[] pools = new Pool[SIZE_CLASSES];
    private @Nullable Operation oldest;
    private @Nullable Operation newest;

    /** With no sources, it is keyed by the sender and the masked id of its offer. */
    private final class Index extends MatchTable {
        final @Nullable SourceFilter sources;
        final long mask;

        // The newest message that has been taken in.
        @Nullable
        Operation last;

        Index(@Nullable SourceFilter sources, long mask) {
            this.sources = sources;
            this.mask = mask;
        }

        @Nullable
        Operation search(long source, long word) {
            for (Operation each = last == null ? oldest : last.newer; each != null; each = each.newer) {
                if (sources == null) add(each, each.peer, each.remoteId & mask);
                else if (sources.admits(senderOf(each)))
                    add(each, sources.key(each.context, each.peer), each.tag & mask);
                last = each;
            }
            return first(source, word & mask);
        }

        @SuppressWarnings("ReferenceEquality")
        void stepBackFrom(Operation leaving) {
            if (last == leaving) last = leaving.older;
        }
    }

    UnexpectedMessages(Core core, int peers) {
        operations = core.operations;
        long budget = Math.min(ProtocolVariables.UNEXPECTED_BUDGET.get(), 1L << 40) * peers;
        for (int sizeClass = 0; sizeClass < SIZE_CLASSES; sizeClass++) {
            int bytes = SMALLEST << (2 * sizeClass);
            int chunk = CHUNK_BYTES / bytes;
            // An element may be four times its message.
            long most = Math.clamp(budget / bytes * 4, chunk, 1 << 22);
            String size = bytes < 1024 ? Integer.toString(bytes) : bytes / 1024 + "k";
            pools[sizeClass] =
                    new Pool("unexpected-" + size, bytes, SMALLEST, chunk, most).ownedBy("worker " + core.id());
        }
        pools[0].reserve();
    }

    boolean isEmpty() {
        return oldest == null;
    }

    Operation addEager(Channel from, int context, long tag, MemorySegment data, long offset, int length) {
        Operation message = describe(from, context, tag, length);
        Pool pool = poolFor(length);
        int element = pool.acquire();
        message.scratch = element;
        // The sender's budget bounds what a full pool can push onto the heap.
        if (element < 0) message.buffer(MemorySegment.ofArray(new byte[length]), 0, length);
        else message.buffer(Raw.ALL, pool.address(element), length);
        Raw.copy(data, offset, message.segment, message.offset, length);
        return add(message, QueueSchema.Step.UNMATCHED);
    }

    Operation addOffer(Channel from, int context, long tag, long senderId, long length) {
        Operation message = describe(from, context, tag, length);
        message.started = true;
        message.remoteId = senderId;
        message.scratch = -1;
        return add(message, QueueSchema.Step.OFFERED);
    }

    private Operation describe(Channel from, int context, long tag, long length) {
        Operation message = operations.store(from);
        message.context = context;
        message.tag = tag;
        message.length = length;
        message.remoteId = 0;
        return message;
    }

    private Operation add(Operation message, QueueSchema.Step step) {

        message.older = newest;
        message.newer = null;
        if (newest == null) oldest = message;
        else newest.newer = message;
        newest = message;
        message.show(QueueSchema.Kind.UNEXPECTED, step);
        return message;
    }

    private Pool poolFor(long length) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(length, SMALLEST) - 1);
        return pools[(bits - 5) / 2];
    }

    /** The oldest message that a receive of this kind matches. */
    @Nullable
    Operation find(SourceFilter sources, int context, int peer, long tag, long mask) {
        Operation first = oldest;
        if (first == null) return null;
        long source = sources.key(context, peer);
        boolean wanted = ((first.tag ^ tag) & mask) == 0 && sources.key(first.context, first.peer) == source;
        if (wanted && sources.admits(senderOf(first))) return first;
        return indexFor(sources, mask).search(source, tag);
    }

    private Index indexFor(SourceFilter sources, long mask) {
        for (Index index : indexes) {
            if (index.sources == sources && index.mask == mask) return index;
        }
        return addIndex(new Index(sources, mask));
    }

    private Index addIndex(Index added) {
        List<Index> kept = new ArrayList<>(List.of(indexes));
        if (kept.size() == MAX_INDEXES) {
            Index dropped = kept.removeFirst();
            for (Operation each = oldest; each != null; each = each.newer) dropped.remove(each);
        }
        kept.add(added);
        indexes = kept.toArray(Index[]::new);
        return added;
    }

    @Nullable
    Operation findOffer(Channel from, long senderId) {
        return senderId == 0 ? null : byOffer.search(from.number(), senderId);
    }

    @Nullable
    Operation oldestOf(Channel from) {
        return bySender.search(from.number(), 0);
    }

    static Channel senderOf(Operation message) {
        return Objects.requireNonNull(message.channel);
    }

    List<Operation> list() {
        List<Operation> messages = new ArrayList<>();
        for (Operation each = oldest; each != null; each = each.newer) messages.add(each);
        return messages;
    }

    void remove(Operation message) {
        MatchTable.removeFromAll(message);
        for (Index index : indexes) index.stepBackFrom(message);
        byOffer.stepBackFrom(message);
        bySender.stepBackFrom(message);
        if (message.older == null) oldest = message.newer;
        else message.older.newer = message.newer;
        if (message.newer == null) newest = message.older;
        else message.newer.older = message.older;
        message.older = null;
        message.newer = null;
        if (message.scratch >= 0) poolFor(message.length).release((int) message.scratch);
        operations.discard(message);
    }

    /** Messages that are still here are reported as unmatched, so their elements are no leak as well. */
    void close() {
        for (Pool pool : pools) {
            if (isEmpty()) pool.close();
            else pool.discard();
        }
    }
}
