package dev.floe.engine.protocol.rma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.region.PinnedBuffer;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Rdma;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Starts puts and gets that the network's own RMA carries. This side pins its buffer, and the region's owner moves the
 * bytes. So no key of a region's ever reaches the network, where a stale one would break the whole connection.
 */
final class RdmaInitiator implements FrameSender {
    private final Operations operations;
    private final WorkerMemory memory;
    private final PerPeer<RmaPeer> peers;
    private final FrameInitiator byFrames;

    RdmaInitiator(
            Operations operations,
            Channels channels,
            WorkerMemory memory,
            PerPeer<RmaPeer> peers,
            FrameInitiator byFrames) {
        this.operations = operations;
        this.memory = memory;
        this.peers = peers;
        this.byFrames = byFrames;
        channels.handle(RmaFrames.MOVED, this::onMoved);
    }

    /** Takes a request that is prepared as for {@link FrameInitiator}, unless its buffer cannot be pinned. */
    boolean start(Operation request, Channel to, Rdma rdma) {
        Region.Access access = request.service == Service.PUT ? Region.Access.READ_ONLY : Region.Access.READ_WRITE;
        PinnedBuffer pinned = to.open() ? memory.tryPin(rdma, request.segment, access, null) : null;
        if (pinned == null) return false;
        peers.of(to).pinned.put(request.id(), pinned);
        to.outbox.submit(request, this);
        return true;
    }

    @Override
    public Next push(Operation request, Channel to) {
        Rdma.Pin pin =
                Objects.requireNonNull(peers.of(to).pinned.get(request.id())).pin();
        MemorySegment frame = to.frameRoom();
        FrameInitiator.writeHead(request, frame);
        frame.setAtIndex(JAVA_LONG, RmaFrames.ADDRESS_FIELD, pin.address());
        frame.setAtIndex(JAVA_LONG, RmaFrames.KEY_FIELD, pin.key());
        int header = request.service == Service.PUT ? RmaFrames.RDMA_PUT : RmaFrames.RDMA_GET;
        if (!FrameInitiator.emit(request, to, header, frame, RmaFrames.RDMA_BYTES)) return Next.ROOM;
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.AWAITING_REPLY);
        return Next.REPLY;
    }

    /** A buffer that the owner knows of stays pinned until the owner answers. */
    @Override
    public void abandoned(Operation request, Channel to) {
        PinnedBuffer pinned = request.started ? null : peers.of(to).pinned.remove(request.id());
        if (pinned != null) pinned.close();
    }

    private boolean onMoved(Channel from, int header, long id, MemorySegment data, long offset, int length) {
        AccessStatus verdict = AccessStatus.of(Frames.number(header));
        boolean moved = Frames.field(data, offset, length, 0) != 0;
        PinnedBuffer pinned = peers.of(from).pinned.remove(id);
        if (pinned == null) throw new ProtocolViolation("an answer to no remote access");
        pinned.close();
        Operation request = operations.find(id, from);
        PeerRegion region = request == null ? null : RemoteAccess.of(request).region;
        if (request == null || region == null) return true;
        if (verdict != AccessStatus.ALLOWED) {
            region.fail(request, verdict);
        } else if (!request.segment.scope().isAlive()) {
            request.fail(RequestException.Kind.BUFFER, "its buffer was freed before the request was done");
        } else if (moved) {
            request.position = request.length;
            request.complete();
        } else {
            request.started = false;
            byFrames.submit(request, from);
        }
        return true;
    }
}
