package dev.floe.engine.protocol.tag;

import dev.floe.engine.memory.Pool;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.schema.QueueSchema;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that came before their receive, by tag and in the order of arrival. An eager one keeps its data in a pool
 * element; for an offer, {@code started} is set and the data is still with the sender.
 */
final class UnexpectedMessages {
    private static final int SMALLEST = 64;
    private static final int SIZE_CLASSES = 6;
    private static final int CHUNK_BYTES = 128 << 10;

    private final Operations operations;
    private final TagTable byTag = new TagTable();
    private final Pool[] pools = new Pool[SIZE_CLASSES];
    private @Nullable Operation oldest;
    private @Nullable Operation newest;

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
        return message;
    }

    private Operation add(Operation message, QueueSchema.Step step) {
        byTag.add(message);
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
    Operation find(int context, int peer, long tag, long mask) {
        if (mask == -1) return byTag.find(context, peer, tag);
        for (Operation each = oldest; each != null; each = each.newer) {
            if (each.context == context && ((each.tag ^ tag) & mask) == 0 && TagTable.sourcesAgree(each.peer, peer)) {
                return each;
            }
        }
        return null;
    }

    List<Operation> list() {
        List<Operation> messages = new ArrayList<>();
        for (Operation each = oldest; each != null; each = each.newer) messages.add(each);
        return messages;
    }

    void remove(Operation message) {
        byTag.remove(message);
        if (message.older == null) oldest = message.newer;
        else message.older.newer = message.newer;
        if (message.newer == null) newest = message.older;
        else message.newer.older = message.older;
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
