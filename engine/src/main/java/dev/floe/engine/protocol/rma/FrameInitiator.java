package dev.floe.engine.protocol.rma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.RdmaAtomics;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Sends remote accesses as frames, and takes the answers. */
final class FrameInitiator implements FrameSender {
    private final Operations operations;
    private final Rendezvous rendezvous;
    private final PerPeer<RmaPeer> peers;

    FrameInitiator(Operations operations, Channels channels, Rendezvous rendezvous, PerPeer<RmaPeer> peers) {
        this.operations = operations;
        this.rendezvous = rendezvous;
        this.peers = peers;
        channels.handle(RmaFrames.ANSWER, this::onAnswer);
        channels.handle(RmaFrames.LEASE, this::onLease);
    }

    void submit(Operation request, Channel to) {
        // The owner follows one long put at a time, and the bulk queue sends them so.
        if (request.service == Service.PUT && to.open() && !fitsOneFrame(request, to))
            to.outbox.submitBulk(request, this);
        else to.outbox.submit(request, this);
    }

    private static boolean fitsOneFrame(Operation put, Channel to) {
        return put.length <= to.maxPayload() - RmaFrames.HEAD_BYTES;
    }

    @Override
    public Next push(Operation request, Channel to) {
        if (!request.started && !emitRequest(request, to)) return Next.ROOM;
        request.started = true;
        if (request.service == Service.PUT && request.position < request.length) {
            int count = (int) Math.min(request.length - request.position, to.maxBulkPayload());
            if (!to.emitNext(RmaFrames.PUT_DATA, request.id(), request, count)) return Next.ROOM;
            if (request.position < request.length) return Next.AGAIN;
        }
        if (request.service == Service.GET) rendezvous.expect(request, request.length);
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.AWAITING_REPLY);
        return Next.REPLY;
    }

    private boolean emitRequest(Operation request, Channel to) {
        MemorySegment frame = to.frameRoom();
        writeHead(request, frame);
        if (request.service == Service.GET) return emit(request, to, RmaFrames.GET, frame, RmaFrames.HEAD_BYTES);
        if (request.service == Service.ATOMIC) {
            RemoteAccess atomic = RemoteAccess.of(request);
            frame.setAtIndex(JAVA_LONG, RmaFrames.OPERAND_FIELD, atomic.operand);
            frame.setAtIndex(JAVA_LONG, RmaFrames.EXPECTED_FIELD, atomic.expected);
            return emit(request, to, Frames.header(RmaFrames.ATOMIC, atomic.code), frame, RmaFrames.ATOMIC_BYTES);
        }
        int inline = fitsOneFrame(request, to) ? (int) request.length : 0;
        request.readInto(frame, RmaFrames.HEAD_BYTES, inline);
        if (!emit(request, to, RmaFrames.PUT, frame, RmaFrames.HEAD_BYTES + inline)) return false;
        request.position = inline;
        return true;
    }

    static void writeHead(Operation request, MemorySegment frame) {
        frame.setAtIndex(JAVA_LONG, RmaFrames.REQUEST_FIELD, request.id());
        frame.setAtIndex(JAVA_LONG, RmaFrames.OFFSET_FIELD, RemoteAccess.of(request).offset);
        frame.setAtIndex(JAVA_LONG, RmaFrames.LENGTH_FIELD, request.length);
    }

    static boolean emit(Operation request, Channel to, int header, MemorySegment frame, int length) {
        long token = Objects.requireNonNull(RemoteAccess.of(request).region).token();
        return to.emit(header, token, frame, 0, length, true) != Link.Outcome.FULL;
    }

    private boolean onAnswer(Channel from, int header, long id, MemorySegment data, long offset, int length) {
        AccessStatus verdict = AccessStatus.of(Frames.number(header));
        long value = Frames.field(data, offset, length, 0);
        Operation request = operations.find(id, from);
        if (request == null) return true;
        PeerRegion region = RemoteAccess.of(request).region;
        if (region == null || (verdict == AccessStatus.ALLOWED && request.queue != null)) {
            throw new ProtocolViolation("an answer to no remote access");
        }
        if (verdict != AccessStatus.ALLOWED) {
            region.fail(request, verdict);
        } else if (request.service != Service.ATOMIC || deliver(request, from, value)) {
            request.complete();
        }
        return true;
    }

    private boolean onLease(Channel from, int header, long id, MemorySegment data, long offset, int length) {
        RdmaAtomics.Lease lease =
                RmaFrames.readLease(peers.of(from).leaseWords, Frames.number(header), data, offset, length);
        Operation request = operations.find(id, from);
        PeerRegion region = request == null ? null : RemoteAccess.of(request).region;
        if (lease != null && region != null) region.accept(lease);
        return true;
    }

    // An atomic whose result is not wanted has an empty segment.
    boolean deliver(Operation atomic, Channel from, long value) {
        if (atomic.segment.byteSize() == 0) return true;
        MemorySegment room = from.frameRoom();
        Atomics.store(room, atomic.length, value);
        return atomic.append(room, 0, atomic.length);
    }
}
