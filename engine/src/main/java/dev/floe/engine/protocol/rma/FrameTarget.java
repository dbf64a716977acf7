package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.Request;
import dev.floe.engine.memory.region.Registration;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries out peers' accesses to this worker's regions. Another thread may revoke a region or close its arena at any
 * time, so each touch is made under the region's monitor, after a fresh look.
 */
final class FrameTarget implements FrameSender {
    private static final Request.Callback FORGET = (_, _) -> {};

    private final Operations operations;
    private final Channels channels;
    private final WorkerMemory memory;
    private final PerPeer<RmaPeer> peers;
    private final AtomicRelay relay;

    FrameTarget(Operations operations, Channels channels, WorkerMemory memory, PerPeer<RmaPeer> peers) {
        this.operations = operations;
        this.channels = channels;
        this.memory = memory;
        this.peers = peers;
        relay = new AtomicRelay(channels, memory, peers);
    }

    void serve() {
        channels.handle(RmaFrames.PUT, this::onPut);
        channels.handle(RmaFrames.PUT_DATA, this::onPutData);
        channels.handle(RmaFrames.GET, this::onGet);
        channels.handle(RmaFrames.ATOMIC, this::onAtomic);
    }

    private boolean onPut(Channel from, int header, long token, MemorySegment data, long at, int length) {
        long request = Frames.field(data, at, length, RmaFrames.REQUEST_FIELD);
        long offset = Frames.field(data, at, length, RmaFrames.OFFSET_FIELD);
        long count = Frames.length(data, at, length, RmaFrames.LENGTH_FIELD);
        int inline = length - RmaFrames.HEAD_BYTES;
        if (inline != 0 && inline != count) throw new ProtocolViolation("a put with a part of its data");
        Registration region = admit(from, Service.PUT, token, data, at, length);
        if (inline < count) {
            RmaPeer peer = peers.of(from);
            peer.putRequest = request;
            peer.putRegion = region;
            peer.putOffset = offset;
            peer.putLeft = count;
        } else if (region != null) {
            boolean written = write(region, offset, data, at + RmaFrames.HEAD_BYTES, inline);
            answer(from, request, written ? AccessStatus.ALLOWED : AccessStatus.REVOKED, 0);
        }
        return true;
    }

    private boolean onPutData(Channel from, int header, long request, MemorySegment data, long at, int length) {
        RmaPeer peer = peers.of(from);
        Registration region = peer.putRegion;
        // The data of a refused put is dropped.
        if (region == null) return true;
        if (request != peer.putRequest || length > peer.putLeft) throw new ProtocolViolation("data beyond its put");
        boolean written = write(region, peer.putOffset, data, at, length);
        peer.putOffset += length;
        peer.putLeft -= length;
        if (written && peer.putLeft > 0) return true;
        peer.putRegion = null;
        answer(from, request, written ? AccessStatus.ALLOWED : AccessStatus.REVOKED, 0);
        return true;
    }

    private static boolean write(Registration region, long offset, MemorySegment data, long at, int length) {
        synchronized (region) {
            if (region.isRevoked()) return false;
            try {
                Raw.copy(data, at, region.segment(), offset, length);
                return true;
            } catch (IllegalStateException | WrongThreadException _) {
                return false;
            }
        }
    }

    private boolean onGet(Channel from, int header, long token, MemorySegment data, long at, int length) {
        Registration region = admit(from, Service.GET, token, data, at, length);
        if (region == null) return true;
        long request = Frames.field(data, at, length, RmaFrames.REQUEST_FIELD);
        long count = Frames.length(data, at, length, RmaFrames.LENGTH_FIELD);
        if (count == 0) {
            answer(from, request, AccessStatus.ALLOWED, 0);
            return true;
        }
        Operation reply = operations.begin(Service.GET, from);
        reply.buffer(region.segment(), Frames.field(data, at, length, RmaFrames.OFFSET_FIELD), count);
        RemoteAccess.of(reply).source = region;
        reply.remoteId = request;
        reply.whenDone(FORGET);
        if (count > from.maxPayload()) from.outbox.submitBulk(reply, this);
        else from.outbox.submit(reply, this);
        return true;
    }

    /** Sends the data of a get. */
    @Override
    public Next push(Operation reply, Channel to) {
        Registration region = Objects.requireNonNull(RemoteAccess.of(reply).source);
        int count = (int) Math.min(reply.length - reply.position, to.maxBulkPayload());
        synchronized (region) {
            if (region.isRevoked()) {
                abandoned(reply, to);
                return Next.FLUSH;
            }
            if (!to.emitNext(Frames.DATA, reply.remoteId, reply, count)) return Next.ROOM;
        }
        return reply.position == reply.length ? Next.FLUSH : Next.AGAIN;
    }

    @Override
    public void abandoned(Operation reply, Channel to) {
        answer(to, reply.remoteId, AccessStatus.REVOKED, 0);
    }

    private boolean onAtomic(Channel from, int header, long token, MemorySegment data, long at, int length) {
        long request = Frames.field(data, at, length, RmaFrames.REQUEST_FIELD);
        long offset = Frames.field(data, at, length, RmaFrames.OFFSET_FIELD);
        long size = Frames.field(data, at, length, RmaFrames.LENGTH_FIELD);
        long operand = Frames.field(data, at, length, RmaFrames.OPERAND_FIELD);
        long expected = Frames.field(data, at, length, RmaFrames.EXPECTED_FIELD);
        int code = Frames.number(header);
        if (code > Atomics.COMPARE_AND_SWAP || (size != Integer.BYTES && size != Long.BYTES)) {
            throw new ProtocolViolation("an unknown atomic operation");
        }
        Registration region = admit(from, Service.ATOMIC, token, data, at, length);
        if (region == null) return true;
        if (relay.take(from, request, region, code, offset, (int) size, operand, expected)) return true;
        AccessStatus verdict = AccessStatus.ALLOWED;
        long old = 0;
        synchronized (region) {
            try {
                if (region.isRevoked()) verdict = AccessStatus.REVOKED;
                else old = Atomics.apply(region.segment(), offset, size, code, operand, expected);
            } catch (IllegalArgumentException _) {
                verdict = AccessStatus.UNALIGNED;
            } catch (IllegalStateException _) {
                verdict = AccessStatus.REVOKED;
            }
        }
        answer(from, request, verdict, old);
        return true;
    }

    /** Gives the region that a request may access, or refuses the request and gives null. */
    private @Nullable Registration admit(
            Channel from, Service service, long token, MemorySegment data, long at, int length) {
        long offset = Frames.field(data, at, length, RmaFrames.OFFSET_FIELD);
        long count = Frames.length(data, at, length, RmaFrames.LENGTH_FIELD);
        Registration region = memory.find(token);
        AccessStatus verdict =
                region == null ? AccessStatus.REVOKED : judge(region, offset, count, service != Service.GET);
        if (verdict != AccessStatus.ALLOWED) {
            answer(from, Frames.field(data, at, length, RmaFrames.REQUEST_FIELD), verdict, 0);
            return null;
        }
        peers.of(from).route(service, false).countReceived(count);
        return region;
    }

    static AccessStatus judge(Registration region, long offset, long count, boolean write) {
        if (region.isRevoked()) return AccessStatus.REVOKED;
        if (!region.segment().isAccessibleBy(Thread.currentThread())) return AccessStatus.CONFINED;
        boolean writable = region.access() == Region.Access.READ_WRITE;
        return AccessStatus.judge(region.segment().byteSize(), writable, offset, count, write);
    }

    static void answer(Channel to, long request, AccessStatus verdict, long value) {
        to.outbox.control(Frames.header(RmaFrames.ANSWER, verdict.code()), request, value, 0);
    }
}
