package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Frames;
import dev.floe.engine.protocol.History;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.Route;
import dev.floe.engine.protocol.Service;
import dev.floe.engine.protocol.SizeRoutes;
import dev.floe.engine.transport.RingLink;
import dev.floe.engine.transport.RingReader;
import java.lang.foreign.MemorySegment;

/**
 * The short way between two ranks that share rings: a message that can go or come right now does so with no request, no
 * poll and no lookup. It keeps every counter that the long way keeps, and declines whatever is not plain, which
 * includes everything on a thread-safe worker; so it needs no lock.
 */
public final class TagLane {
    public final Channel channel;
    public final int context;

    private final TagReceiver receiver;
    private final TagPeer peer;
    private final Route route;
    private final Progress progress;
    private final History history;
    private final int header;
    private final long sendKind;
    private final long receiveKind;

    TagLane(Core core, TagReceiver receiver, Channel channel, TagPeer peer, int context) {
        this.receiver = receiver;
        this.channel = channel;
        this.peer = peer;
        this.context = context;
        route = peer.routes.eager;
        progress = core.progress;
        history = core.history;
        header = Frames.header(Frames.TAG_EAGER, context);
        sendKind = History.kind(Service.TAG, true, channel.number(), context);
        receiveKind = History.kind(Service.TAG, false, channel.number(), context);
    }

    /** Sends a message, or gives false if it must go the long way. */
    public boolean write(long tag, MemorySegment data, long offset, long length) {
        RingLink ring = channel.ringOut();
        long creditLeft = peer.credit - length - TagPeer.COST_PER_MESSAGE;
        if (ring == null || creditLeft < 0 || length > SizeRoutes.eagerLimit(channel) || !progress.isCurrent())
            return false;
        if (!ring.write(header, tag, data, offset, (int) length)) return false;
        peer.credit = creditLeft;
        channel.countWritten();
        history.add(sendKind, tag, length);
        route.countSent(tag, length);
        return true;
    }

    /**
     * Receives a message that is the next frame in the ring, or with {@code wait} arrives within a microsecond. Gives
     * its length, or -1 if the receive must be posted.
     */
    public long take(long tag, MemorySegment buffer, long offset, long capacity, boolean wait) {
        RingReader ring = channel.ringIn();
        if (ring == null || tag == Messenger.ANY_TAG || buffer.isReadOnly()) return -1;
        if (!(progress.mayBypass() && !receiver.isSpokenFor(channel.number(), context, tag)) && !catchUp(ring, tag))
            return -1;
        int length = ring.take(header, tag, buffer, offset, capacity, wait);
        if (length >= 0) {
            channel.countTaken();
            history.add(receiveKind, tag, length);
            route.countReceived(tag, length);
            peer.noteMatched(length);
        }
        return length;
    }

    // Serving the earlier receives now lets a stream of messages get back onto the short way.
    private boolean catchUp(RingReader ring, long tag) {
        if (progress.isPolling() || !receiver.hasPosted() || !ring.hasFrame()) return false;
        progress.pollForUser();
        return channel.ringIn() != null && !receiver.isSpokenFor(channel.number(), context, tag);
    }
}
