package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Request;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.FrameSender;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The sending half of tagged messages. Callers hold the worker's lock. */
public final class TagSender implements FrameSender {

    private final Operations operations;
    private final Progress progress;
    private final Rendezvous rendezvous;
    private final PerPeer<TagPeer> peers;

    public TagSender(Operations operations, Progress progress, Channels channels, TagReceiver receiver) {
        this.operations = operations;
        this.progress = progress;
        peers = receiver.peers;
        rendezvous = receiver.rendezvous;
        channels.handle(Frames.TAG_CREDIT, (from, _, bytes, data, offset, length) -> {
            TagPeer peer = peers.of(from);
            peer.addCredit(bytes, Frames.length(data, offset, length, 0));
            if (peer.holdsSends) resume(peer, from);
            return true;
        });
    }

    /** Starts a send. A small one that finds room is done at once, and needs no request object. */
    public Request send(
            Channel to, int context, long tag, MemorySegment data, long offset, long length, boolean blocking) {
        progress.pollIfDue();
        TagPeer peer = peers.of(to);
        if (rendezvous.isEager(to, data, offset, length) && peer.maySendAtOnce(length) && to.outbox.isClear()) {
            boolean more = progress.mayBatch(blocking);
            Link.Outcome outcome =
                    to.emit(Frames.header(Frames.TAG_EAGER, context), tag, data, offset, (int) length, more);
            if (outcome != Link.Outcome.FULL) {
                peer.spendCredit(length);
                peer.routes.eager.countSent(tag, length);
                operations.recent.add(Service.TAG, true, to.number(), context, tag, length);
                return outcome == Link.Outcome.SENT
                        ? CompletedRequest.REQUEST
                        : to.outbox.hold(Service.TAG, context, tag, length);
            }
        }
        return submit(begin(to, context, tag).buffer(data, offset, length), to, false);
    }

    public Operation begin(Channel to, int context, long tag) {
        Operation send = operations.begin(Service.TAG, to);
        send.context = context;
        send.tag = tag;
        return send;
    }

    /** Starts a send that {@link #begin} made and that has been given its buffer. */
    public Operation submit(Operation send, Channel to, boolean synchronous) {
        send.synchronous = synchronous;
        operations.recent.add(Service.TAG, true, to.number(), send.context, send.tag, send.length);
        to.open();
        TagPeer peer = peers.of(to);
        peer.refresh();
        // Credit that has been returned is seen only by a poll.
        if (send.length <= to.eagerLimit() && !peer.maySendAtOnce(send.length)) {
            progress.pollForUser();
        }
        if (send.isPending()) to.outbox.submit(send, this);
        return send;
    }

    @Override
    public Next push(Operation send, Channel to) {
        TagPeer peer = peers.of(to);
        if (!peer.holdsSends) return emit(send, to, peer);
        if (!send.equals(peer.resumed)) return Next.PARKED;
        Next next = emit(send, to, peer);
        if (next != Next.ROOM) {
            peer.resumed = null;
            resume(peer, to);
        }
        return next;
    }

    @Override
    public void park(Operation send) {
        Channel to = Objects.requireNonNull(send.channel);
        TagPeer peer = peers.of(to);
        peer.holdsSends = true;
        peer.heldSends.add(send);
        to.countHeldBack();
        send.show(QueueSchema.Kind.SENDING, QueueSchema.Step.HELD_BACK);
    }

    // One at a time, because later sends may be in the outbox already, and must queue up behind those that are held.
    private void resume(TagPeer peer, Channel to) {
        if (peer.resumed != null || to.endKind() != null) return;
        Operation send = peer.heldSends.first();
        peer.holdsSends = send != null;
        if (send == null || !peer.hasOfferCredit()) return;
        peer.heldSends.remove(send);
        peer.resumed = send;
        to.outbox.enqueue(send, this);
    }

    private Next emit(Operation send, Channel to, TagPeer peer) {
        boolean small = !send.synchronous && rendezvous.isEager(to, send.segment, send.offset, send.length);
        if (small && peer.hasCredit(send.length)) {
            int header = Frames.header(Frames.TAG_EAGER, send.context);
            if (!to.emitNext(header, send.tag, send, (int) send.length)) return Next.ROOM;
            peer.spendCredit(send.length);
            peer.routes.eager.countSent(send.tag, send.length);
            return Next.FLUSH;
        }
        if (!peer.hasOfferCredit()) peer.refresh();
        // Until the peer's address has come, there is neither a link nor a budget.
        if (!peer.hasOfferCredit()) return to.address() == null ? Next.ROOM : Next.PARKED;
        if (!to.emitWords(Frames.header(Frames.TAG_OFFER, send.context), send.tag, send.id(), send.length))
            return Next.ROOM;
        peer.spendOfferCredit();
        if (small) to.countHeldBack();
        peer.routes.rendezvous.countSent(send.tag, send.length);
        send.show(QueueSchema.Kind.SENDING, small ? QueueSchema.Step.HELD_BACK : QueueSchema.Step.OFFERED);
        return Next.REPLY;
    }

    @Override
    public void abandoned(Operation send, Channel to) {
        if (send.started) to.outbox.control(Frames.header(Frames.TAG_WITHDRAW, send.context), send.tag, send.id(), 0);
        TagPeer peer = peers.of(to);
        if (send.equals(peer.resumed)) peer.resumed = null;
        if (peer.holdsSends) resume(peer, to);
    }
}
