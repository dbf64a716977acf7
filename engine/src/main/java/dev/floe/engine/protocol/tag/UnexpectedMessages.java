package dev.floe.engine.protocol.tag;

import dev.floe.engine.memory.pool.Pool;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.MatchTable;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.variable.ParameterFile.Entry;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that came before their receive, in the order of arrival. An eager one keeps its data in a pool element.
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
    private static final int MAX_SPARE = 16_384;

    private final Operations operations;
    private final ArrayDeque<UnexpectedMessage> spare = new ArrayDeque<>();
    private Index[] indexes = {};
    private final Index byOffer = new Index(null, -1);
    private final Index bySender = new Index(null, 0);
    private final Pool[] pools = new Pool[SIZE_CLASSES];
    private @Nullable UnexpectedMessage oldest;
    private @Nullable UnexpectedMessage newest;

    /** With no sources, it is keyed by the sender and the masked id of its offer. */
    private final class Index extends MatchTable<UnexpectedMessage> {
        final @Nullable SourceFilter sources;
        final long mask;

        // The newest message that has been taken in.
        @Nullable
        UnexpectedMessage last;

        Index(@Nullable SourceFilter sources, long mask) {
            this.sources = sources;
            this.mask = mask;
        }

        @Nullable
        UnexpectedMessage search(long source, long word) {
            for (UnexpectedMessage each = last == null ? oldest : last.newer; each != null; each = each.newer) {
                if (sources == null) add(entryOf(each), each.peer, each.offerId & mask);
                else if (sources.admits(each.sender()))
                    add(entryOf(each), sources.key(each.context, each.peer), each.tag & mask);
                last = each;
            }
            return first(source, word & mask);
        }

        private Entry<UnexpectedMessage> entryOf(UnexpectedMessage message) {
            if (message.matchEntry == null) message.matchEntry = new Entry<>(message, this);
            return message.matchEntry;
        }

        @SuppressWarnings("ReferenceEquality")
        void stepBackFrom(UnexpectedMessage leaving) {
            if (last == leaving) last = leaving.older;
        }
    }

    UnexpectedMessages(Operations operations, long budgetOfPeer, int peers) {
        this.operations = operations;
        long budget = Math.min(budgetOfPeer, 1L << 40) * peers;
        for (int sizeClass = 0; sizeClass < SIZE_CLASSES; sizeClass++) {
            int bytes = SMALLEST << (2 * sizeClass);
            int chunk = CHUNK_BYTES / bytes;
            // An element may be four times its message.
            long most = Math.clamp(budget / bytes * 4, chunk, 1 << 22);
            String size = bytes < 1024 ? Integer.toString(bytes) : bytes / 1024 + "k";
            pools[sizeClass] = new Pool("unexpected-" + size, bytes, SMALLEST, chunk, most)
                    .ownedBy("worker " + operations.workerId);
        }
        pools[0].reserve();
    }

    boolean isEmpty() {
        return oldest == null;
    }

    UnexpectedMessage addEager(Channel from, int context, long tag, MemorySegment data, long offset, int length) {
        UnexpectedMessage message = describe(from, context, tag, length);
        Pool pool = poolFor(length);
        message.element = Math.max(pool.acquire(), UnexpectedMessage.NOT_POOLED);
        // The sender's budget bounds what a full pool can push onto the heap.
        boolean isPooled = message.element != UnexpectedMessage.NOT_POOLED;
        message.segment = isPooled ? Raw.ALL : MemorySegment.ofArray(new byte[length]);
        message.offset = isPooled ? pool.address(message.element) : 0;
        Raw.copy(data, offset, message.segment, message.offset, length);
        return add(message, QueueSchema.Step.UNMATCHED);
    }

    UnexpectedMessage addOffer(Channel from, int context, long tag, long senderId, long length) {
        UnexpectedMessage message = describe(from, context, tag, length);
        message.isOffer = true;
        message.offerId = senderId;
        message.element = UnexpectedMessage.NOT_POOLED;
        return add(message, QueueSchema.Step.OFFERED);
    }

    private UnexpectedMessage describe(Channel from, int context, long tag, long length) {
        UnexpectedMessage message = spare.isEmpty() ? new UnexpectedMessage() : spare.removeLast();
        message.sender = from;
        message.peer = from.number();
        message.isOffer = false;
        message.context = context;
        message.tag = tag;
        message.length = length;
        message.offerId = 0;
        return message;
    }

    private UnexpectedMessage add(UnexpectedMessage message, QueueSchema.Step step) {

        message.older = newest;
        message.newer = null;
        if (newest == null) oldest = message;
        else newest.newer = message;
        newest = message;
        message.row = operations.rows.addUnexpected(
                (long) operations.nextGeneration() << 32,
                step,
                message.context,
                message.peer,
                message.tag,
                message.length);
        return message;
    }

    private Pool poolFor(long length) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(length, SMALLEST) - 1);
        return pools[(bits - 5) / 2];
    }

    /** The oldest message that a receive of this kind matches. */
    @Nullable
    UnexpectedMessage find(SourceFilter sources, int context, int peer, long tag, long mask) {
        UnexpectedMessage first = oldest;
        if (first == null) return null;
        long source = sources.key(context, peer);
        boolean wanted = ((first.tag ^ tag) & mask) == 0 && sources.key(first.context, first.peer) == source;
        if (wanted && sources.admits(first.sender())) return first;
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
            for (UnexpectedMessage each = oldest; each != null; each = each.newer) {
                if (each.matchEntry != null) each.matchEntry.leave(dropped);
            }
        }
        kept.add(added);
        indexes = kept.toArray(Index[]::new);
        return added;
    }

    @Nullable
    UnexpectedMessage findOffer(Channel from, long senderId) {
        return senderId == 0 ? null : byOffer.search(from.number(), senderId);
    }

    @Nullable
    UnexpectedMessage oldestOf(Channel from) {
        return bySender.search(from.number(), 0);
    }

    List<UnexpectedMessage> list() {
        List<UnexpectedMessage> messages = new ArrayList<>();
        for (UnexpectedMessage each = oldest; each != null; each = each.newer) messages.add(each);
        return messages;
    }

    void remove(UnexpectedMessage message) {
        if (message.matchEntry != null) message.matchEntry.leaveAll();
        for (Index index : indexes) index.stepBackFrom(message);
        byOffer.stepBackFrom(message);
        bySender.stepBackFrom(message);
        if (message.older == null) oldest = message.newer;
        else message.older.newer = message.newer;
        if (message.newer == null) newest = message.older;
        else message.newer.older = message.older;
        message.older = null;
        message.newer = null;
        if (message.element != UnexpectedMessage.NOT_POOLED)
            poolFor(message.length).release(message.element);
        operations.rows.remove(message.row);
        message.sender = null;
        message.segment = MemorySegment.NULL;
        if (spare.size() < MAX_SPARE) spare.addLast(message);
    }

    /** The rows outlast the close, as evidence. */
    void freeRows() {
        for (UnexpectedMessage each = oldest; each != null; each = each.newer) operations.rows.remove(each.row);
    }

    /** Messages that are still here are reported as unmatched, so their elements are no leak as well. */
    void close() {
        for (Pool pool : pools) {
            if (isEmpty()) pool.close();
            else pool.discard();
        }
    }
}
