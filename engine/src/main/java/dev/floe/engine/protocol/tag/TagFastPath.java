package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.EagerLimit;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.StatusCache;
import dev.floe.engine.protocol.rows.RecentOperations;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fast path between two ranks that share rings: a message that can go or come right now does so with no request, no
 * poll and no lookup. It keeps every counter that the general path keeps, and declines whatever is not plain, which
 * includes everything on a thread-safe worker; so it needs no lock.
 */
public final class TagFastPath implements Operation.FastPath {
    public final Channel channel;
    public final int context;
    /** What a status calls the peer. */
    public final int source;

    private final TagReceiver receiver;
    private final TagPeer peer;
    private final Route route;
    private final EagerLimit eagerLimit;
    private final Progress progress;
    private final RecentOperations history;
    private final int header;
    private final long sendKind;
    private final long receiveKind;
    private final Operations operations;
    private final StatusCache statuses;
    private @Nullable CompletedRequest last;
    private boolean sendFollowed;

    public TagFastPath(
            Operations operations, Progress progress, TagReceiver receiver, Channel channel, int context, int source) {
        this.source = source;
        this.operations = operations;
        statuses = operations.statuses;
        this.receiver = receiver;
        this.channel = channel;
        peer = receiver.peers.of(channel);
        this.context = context;
        route = peer.routes.eager;
        eagerLimit = operations.eagerLimit;
        this.progress = progress;
        history = operations.recent;
        header = Frames.header(Frames.TAG_EAGER, context);
        sendKind = RecentOperations.kind(Service.TAG, true, channel.number(), context);
        receiveKind = RecentOperations.kind(Service.TAG, false, channel.number(), context);
    }

    /** Sends a message, or gives false if it must go the general path. */
    public boolean write(long tag, MemorySegment data, long offset, long length) {
        RingLink ring = channel.ringOut();

        if (ring == null || !peer.maySendAtOnce(length) || length > eagerLimit.bytes() || !progress.isCurrent())
            return false;
        if (!ring.write(header, tag, data, offset, length)) return false;
        peer.spendCredit(length);
        channel.countWritten();
        history.add(sendKind, tag, length);
        route.countSent(tag, length);
        return true;
    }

    /**
     * Receives a message that is stored, is the next frame in the ring, or with {@code wait} arrives within a
     * microsecond. Gives its length, or -1 if the receive must be posted.
     */
    public long take(long tag, MemorySegment buffer, long offset, long capacity, boolean wait) {
        RingReader ring = channel.ringIn();
        if (ring == null || tag == Messenger.ANY_TAG || buffer.isReadOnly()) return -1;
        // With nothing to take, it need not ask whose turn it would be.
        if (!wait && receiver.hasPosted() && !ring.hasFrame()) return -1;
        boolean isNext = progress.mayBypass();
        if (isNext && !receiver.isKnownEmpty()) {
            UnexpectedMessage stored = receiver.findStored(channel, context, tag);
            if (stored != null) return takeStored(stored, buffer, offset, capacity);
            isNext = !receiver.isPostedFor(channel, context, tag);
        }
        if (!isNext && !catchUp(ring, tag)) return -1;
        int length = ring.take(header, tag, buffer, offset, capacity, wait && !progress.isCpuShared());
        if (length >= 0) countReceived(tag, length);
        return length;
    }

    /** The common case of {@link #take}: a message that is here, and is like the one before. Else it gives null. */
    public @Nullable CompletedRequest takeAlike(long tag, MemorySegment buffer) {
        CompletedRequest like = last;
        if (like == null || like.tag() != tag) return null;
        // Apart, so that the code for a tiny one calls nothing.
        boolean taken = like.length() <= RingLayout.SLOT_INLINE_BYTES
                ? takeTiny(tag, like.length(), buffer)
                : takeLonger(tag, like.length(), buffer);
        return taken ? like : null;
    }

    private boolean takeTiny(long tag, long length, MemorySegment buffer) {
        RingReader ring = channel.ringIn();
        if (ring == null || !mayTake(length, buffer) || !ring.takeTiny(header, tag, buffer, length)) return false;
        countReceived(tag, length);
        return true;
    }

    private boolean takeLonger(long tag, long length, MemorySegment buffer) {
        RingReader ring = channel.ringIn();
        if (ring == null || !mayTake(length, buffer) || !ring.takeLonger(header, tag, buffer, length)) return false;
        countReceived(tag, length);
        return true;
    }

    private boolean mayTake(long length, MemorySegment buffer) {
        return receiver.isKnownEmpty() && length <= buffer.byteSize() && !buffer.isReadOnly() && progress.mayBypass();
    }

    /**
     * Whether a non-blocking receive should be posted without a look at the ring, because a send came between the last
     * one and its wait. A look waits for a cache line of the peer's, and would hold that send back.
     */
    public boolean expectsSend() {
        if (!sendFollowed) return false;
        sendFollowed = false;
        return true;
    }

    /** For a posted receive into a segment: takes its message if that is the next frame in the ring. */
    @Override
    public void tryFinish(Operation receive) {
        RingReader ring = channel.ringIn();
        sendFollowed = history.isLatestASend();
        if (ring == null || !progress.mayBypass() || !receiver.isNextFor(channel, receive)) return;
        int length;
        try {
            length = ring.take(
                    header, receive.tag, receive.segment, receive.offset, receive.length, !progress.isCpuShared());
        } catch (RuntimeException | InternalError _) {
            // The frame is still there, and the general path reports what is wrong with the buffer.
            return;
        }
        if (length < 0) return;
        Objects.requireNonNull(receive.queue).remove(receive);
        receive.position = length;
        receive.complete();
        countFrame(receive.tag, length);
    }

    // Its frame was counted when it came. No posted receive can want it, or it would not have been stored.
    private long takeStored(UnexpectedMessage message, MemorySegment buffer, long offset, long capacity) {
        long length = message.length;
        if (message.isOffer || length > capacity) return -1;
        try {
            Raw.copy(message.segment, message.offset, buffer, offset, length);
        } catch (RuntimeException | InternalError _) {
            // A request meets the same failure, and reports it.
            return -1;
        }
        history.add(receiveKind, message.tag, length);
        receiver.release(message);
        return length;
    }

    private void countReceived(long tag, long length) {
        history.add(receiveKind, tag, length);
        countFrame(tag, length);
    }

    private void countFrame(long tag, long length) {
        channel.countTaken();
        route.countReceived(tag, length);
        peer.noteMatched(length);
    }

    /** A finished request for a message that {@link #take} gave. */
    public Request received(long tag, long length) {
        if (last == null || !last.describes(tag, length)) last = statuses.recurring(source, tag, length);
        return last != null ? last : operations.finished(Service.TAG, source, tag, length);
    }

    // Serving the earlier receives now lets a stream of messages get back onto the fast path.
    private boolean catchUp(RingReader ring, long tag) {
        if (progress.isPolling() || !receiver.hasPosted() || !ring.hasFrame()) return false;
        progress.pollForUser();
        return channel.ringIn() != null
                && receiver.findStored(channel, context, tag) == null
                && !receiver.isPostedFor(channel, context, tag);
    }
}
