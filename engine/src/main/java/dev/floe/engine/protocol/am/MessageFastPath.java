package dev.floe.engine.protocol.am;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.EagerLimit;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.SizeRoutes;
import dev.floe.engine.protocol.rows.RecentOperations;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The fast path for an active message with no header, into a ring that has room. Like a tag fast path, it needs no lock. */
public final class MessageFastPath {
    private final Channel channel;
    private final PerPeer<SizeRoutes> routes;
    private final EagerLimit eagerLimit;
    private final Progress progress;
    private final RecentOperations history;
    private final long kind;
    private @Nullable Route route;

    MessageFastPath(Operations operations, Progress progress, Channel channel, PerPeer<SizeRoutes> routes) {
        this.channel = channel;
        this.routes = routes;
        this.progress = progress;
        history = operations.recent;
        eagerLimit = operations.eagerLimit;
        kind = RecentOperations.kind(Service.ACTIVE_MESSAGE, true, channel.number(), 0);
    }

    /** Sends a message, or gives false if it must go the general path. */
    public boolean write(int id, MemorySegment payload) {
        RingLink ring = channel.ringOut();
        long length = payload.byteSize();
        if (ring == null || id < 0 || id > ActiveMessage.MAX_ID || length > eagerLimit.bytes()) return false;
        if (!progress.isCurrent() || !ring.write(Frames.header(Frames.MESSAGE_EAGER, id), 0, payload, 0, length))
            return false;
        channel.countWritten();
        history.add(kind, id, length);
        if (route == null) route = routes.of(channel).eager;
        route.countSent(id, length);
        return true;
    }
}
