package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Frames;
import dev.floe.engine.protocol.Members;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.OperationList;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receiving half of tagged messages: it matches messages with receives. Callers hold the worker's lock. */
public final class TagReceiver {
    final PerPeer<TagPeer> peers;
    private final Core core;
    private final PostedReceives posted = new PostedReceives();
    private final OperationList probes = new OperationList();
    private final UnexpectedMessages unexpected;
    // Spares a lane the look at both queues. It is set only by such a look.
    private boolean knownEmpty;

    public TagReceiver(Core core, int jobSize) {
        this.core = core;
        peers = new PerPeer<>(core, TagPeer.class, TagPeer::new);
        unexpected = new UnexpectedMessages(core, jobSize);
        core.handle(Frames.TAG_EAGER, this::onEager);
        core.handle(Frames.TAG_OFFER, this::onOffer);
        core.handle(Frames.TAG_WITHDRAW, this::onWithdraw);
        core.onChannelForgotten(this::dropMessagesOf);
        peers.everyTick(TagPeer::refresh);
    }

    /** A receive or probe, from any source if {@code from} is null. {@code members} turns the source into a rank. */
    public Operation begin(@Nullable Channel from, @Nullable Members members, int context, long tag, long mask) {
        Operation receive = core.operations.begin(Service.TAG, from);
        receive.members = members;
        receive.context = context;
        receive.tag = tag;
        receive.mask = mask;
        return receive;
    }

    /** The short way to and from a peer, for one context. {@code source} is what statuses call the peer. */
    public TagLane lane(Channel channel, int context, int source) {
        return new TagLane(core, this, channel, peers.of(channel), context, source);
    }

    boolean hasPosted() {
        return !posted.isEmpty();
    }

    boolean isKnownEmpty() {
        return knownEmpty;
    }

    /** Whether an earlier receive would get such a message, or an earlier message would go to such a receive. */
    boolean isSpokenFor(int peer, int context, long tag) {
        if (knownEmpty) return false;
        knownEmpty = posted.isEmpty() && unexpected.isEmpty();
        return (!posted.isEmpty() && posted.find(context, peer, tag) != null)
                || (!unexpected.isEmpty() && unexpected.find(context, peer, tag, -1) != null);
    }

    /** Starts a receive that {@link #begin} made and that has been given its buffer. */
    public Request post(Operation receive) {
        core.history.add(
                Service.TAG,
                false,
                receive.peer,
                receive.context,
                receive.mask == 0 ? Messenger.ANY_TAG : receive.tag,
                receive.length);
        Operation message = unexpected.isEmpty() ? null : findFor(receive);
        if (message != null) {
            deliverStored(message, receive);
        } else if (receive.channel == null || receive.channel.requireOpen(receive)) {
            knownEmpty = false;
            posted.add(receive);
            receive.show(QueueSchema.Kind.POSTED, QueueSchema.Step.UNMATCHED);
        }
        return receive;
    }

    private @Nullable Operation findFor(Operation receive) {
        return unexpected.find(receive.context, receive.peer, receive.tag, receive.mask);
    }

    /** The message that a receive would match now. It fails if there is none and none can come. */
    public @Nullable Operation peek(@Nullable Channel from, int context, long tag, long mask) {
        Operation message = unexpected.find(context, from == null ? Messenger.ANY_SOURCE : from.number(), tag, mask);
        if (message == null && from != null && !from.open()) {
            throw new RequestException(
                    Objects.requireNonNull(from.endKind()), from.number(), "probe failed: " + from.endReason());
        }
        return message;
    }

    /** Starts a probe that {@link #begin} made. */
    public Request probe(Operation probe) {
        Operation message = findFor(probe);
        if (message != null) {
            answer(probe, message);
        } else if (probe.channel == null || probe.channel.requireOpen(probe)) {
            probes.add(probe);
            probe.show(QueueSchema.Kind.POSTED, QueueSchema.Step.UNMATCHED);
        }
        return probe;
    }

    private static void answer(Operation probe, Operation message) {
        probe.peer = message.peer;
        probe.tag = message.tag;
        probe.position = message.length;
        probe.complete();
    }

    private void deliverStored(Operation message, Operation receive) {
        Channel from = Objects.requireNonNull(message.channel);
        if (message.started) {
            deliverOffer(from, message.tag, message.remoteId, message.length, receive);
        } else {
            TagPeer peer = peers.of(from);
            peer.noteUnstored(message.length);
            deliverEager(from, message.tag, message.segment, message.offset, message.length, receive);
            peer.noteMatched(message.length);
        }
        unexpected.remove(message);
    }

    private boolean onEager(Channel from, int header, long tag, MemorySegment data, long offset, int length) {
        TagPeer peer = peers.of(from);
        peer.routes.eager.countReceived(tag, length);
        Operation receive = posted.take(Frames.number(header), from.number(), tag);
        if (receive == null) return store(from, Frames.number(header), tag, data, offset, length);
        deliverEager(from, tag, data, offset, length, receive);
        peer.noteMatched(length);
        // With no receive left, the next message would be copied twice; the next receive will fetch it instead.
        return !posted.isEmpty();
    }

    private boolean store(Channel from, int context, long tag, MemorySegment data, long offset, int length) {
        peers.of(from).noteStored(length);
        noteUnexpected(unexpected.addEager(from, context, tag, data, offset, length));
        return true;
    }

    private boolean onOffer(Channel from, int header, long tag, MemorySegment data, long offset, int length) {
        long senderId = Frames.field(data, offset, length, 0);
        long size = Frames.length(data, offset, length, 1);
        peers.of(from).routes.rendezvous.countReceived(tag, size);
        Operation receive = posted.take(Frames.number(header), from.number(), tag);
        if (receive == null) noteUnexpected(unexpected.addOffer(from, Frames.number(header), tag, senderId, size));
        else deliverOffer(from, tag, senderId, size, receive);
        return true;
    }

    private boolean onWithdraw(Channel from, int header, long tag, MemorySegment data, long offset, int length) {
        long senderId = Frames.field(data, offset, length, 0);
        for (Operation message : unexpected.list()) {
            if (message.started && message.remoteId == senderId && from.equals(message.channel))
                unexpected.remove(message);
        }
        return true;
    }

    private void dropMessagesOf(Channel gone) {
        for (Operation message : unexpected.list()) {
            if (!gone.equals(message.channel)) continue;
            Core.noteError(
                    "unmatched",
                    -1,
                    "dropped a message with tag " + message.tag + " of " + message.length
                            + " bytes: no receive wanted it, and its connection ended long ago");
            unexpected.remove(message);
        }
    }

    private void noteUnexpected(Operation message) {
        knownEmpty = false;
        for (Operation probe = probes.first(), next; probe != null; probe = next) {
            next = probe.next;
            if (PostedReceives.matches(probe, message.context, message.peer, message.tag)) {
                probes.remove(probe);
                answer(probe, message);
            }
        }
    }

    private static void deliverEager(
            Channel from, long tag, MemorySegment data, long offset, long length, Operation receive) {
        if (bind(receive, from, tag, length) && receive.append(data, offset, length)) receive.complete();
    }

    private void deliverOffer(Channel from, long tag, long senderId, long length, Operation receive) {
        core.operations.assign(receive, from);
        if (bind(receive, from, tag, length)) core.rendezvous.accept(receive, from, senderId, length);
        else core.rendezvous.decline(from, senderId);
    }

    /** Ties a receive to its message, and fails it if the message does not fit. */
    private static boolean bind(Operation receive, Channel from, long tag, long length) {
        if (receive.channel == null) receive.channel = from;
        receive.peer = from.number();
        receive.tag = tag;
        receive.mask = -1;
        if (length <= receive.length) return true;
        receive.fail(
                RequestException.Kind.TRUNCATED,
                "the message has " + length + " bytes, but the buffer holds only " + receive.length
                        + ". Receive into a larger buffer; probe tells a message's length.");
        return false;
    }

    /** The messages that no receive has taken, oldest first. */
    public List<Operation> unmatched() {
        return unexpected.list();
    }

    public void close() {
        unexpected.close();
    }
}
