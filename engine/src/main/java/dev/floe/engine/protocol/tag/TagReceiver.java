package dev.floe.engine.protocol.tag;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.OperationList;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.protocol.rows.WorkerErrors;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The receiving half of tagged messages: it matches messages with receives. Callers hold the worker's lock. */
public final class TagReceiver {
    /** How many bytes of unexpected messages it takes from each peer. */
    public final long budget;

    final PerPeer<TagPeer> peers;
    private final Operations operations;
    final Rendezvous rendezvous;
    private final PostedReceives posted = new PostedReceives();
    private final OperationList probes = new OperationList();
    private final UnexpectedMessages unexpected;
    // The peers that have used up their offers while nothing here waited for them.
    private final Set<Channel> outOfOffers = new LinkedHashSet<>();
    // Spares a fast path the look at both queues. It is set only by such a look.
    private boolean knownEmpty;

    public TagReceiver(Operations operations, Channels channels, Rendezvous rendezvous, int jobSize) {
        this.operations = operations;
        this.rendezvous = rendezvous;
        budget = operations.variables.get(ProtocolVariables.UNEXPECTED_BUDGET);
        peers = new PerPeer<>(channels, TagPeer.class, channel -> new TagPeer(channel, budget));
        unexpected = new UnexpectedMessages(operations, budget, jobSize);
        channels.handle(Frames.TAG_EAGER, this::onEager);
        channels.handle(Frames.TAG_OFFER, this::onOffer);
        channels.handle(Frames.TAG_WITHDRAW, this::onWithdraw);
        channels.onForgotten(this::dropMessagesOf);
        channels.onEnd(outOfOffers::remove);
        peers.everyTick(TagPeer::refresh);
    }

    /** A receive or probe, from any source if {@code from} is null. {@code members} turns the source into a rank. */
    public Operation begin(@Nullable Channel from, @Nullable GroupMembers members, int context, long tag, long mask) {
        Operation receive = operations.begin(Service.TAG, from);
        receive.members = members;
        receive.context = context;
        receive.tag = tag;
        receive.mask = mask;
        return receive;
    }

    boolean hasPosted() {
        return !posted.isEmpty();
    }

    boolean isKnownEmpty() {
        return knownEmpty;
    }

    /** The unexpected message that a receive with this very tag would get. */
    @Nullable
    UnexpectedMessage findStored(Channel peer, int context, long tag) {
        if (!unexpected.isEmpty()) return unexpected.find(SourceFilter.ONE, context, peer.number(), tag, -1);
        knownEmpty = posted.isEmpty();
        return null;
    }

    /** Whether an earlier receive would get such a message. */
    boolean isPostedFor(Channel peer, int context, long tag) {
        return !posted.isEmpty() && posted.find(context, peer, tag) != null;
    }

    /** Whether this receive is posted, and would get the peer's next message with its tag. */
    @SuppressWarnings("ReferenceEquality")
    boolean isNextFor(Channel peer, Operation receive) {
        return posted.find(receive.context, peer, receive.tag) == receive;
    }

    /** Starts a receive that {@link #begin} made and that has been given its buffer. */
    public Operation post(Operation receive) {
        operations.recent.add(
                Service.TAG,
                false,
                receive.peer,
                receive.context,
                receive.mask == 0 ? Messenger.ANY_TAG : receive.tag,
                receive.length);
        UnexpectedMessage message = unexpected.isEmpty() ? null : findFor(receive);
        if (message != null) {
            deliverStored(message, receive);
        } else if (receive.channel == null || receive.channel.requireOpen(receive)) {
            knownEmpty = false;
            posted.add(receive);
            receive.show(QueueSchema.Kind.POSTED, QueueSchema.Step.UNMATCHED);
            if (!outOfOffers.isEmpty()) askForHeldSends(receive.channel, receive.members);
        }
        return receive;
    }

    private @Nullable UnexpectedMessage findFor(Operation receive) {
        return unexpected.find(
                SourceFilter.of(receive.channel, receive.members),
                receive.context,
                receive.peer,
                receive.tag,
                receive.mask);
    }

    /** The message that was not found may be among those that its sender holds back. */
    private void askForHeldSends(@Nullable Channel from, @Nullable GroupMembers members) {
        if (from != null) {
            if (outOfOffers.remove(from)) grantIfOutOfOffers(from);
            return;
        }
        for (Channel each : List.copyOf(outOfOffers)) {
            if (SourceFilter.of(null, members).admits(each)) askForHeldSends(each, null);
        }
    }

    private void grantIfOutOfOffers(Channel from) {
        TagPeer peer = peers.of(from);
        if (peer.isOutOfOffers()) peer.grantOffers();
    }

    private boolean isWaitingFor(Channel peer) {
        return Stream.concat(operations.pending(peer).stream(), operations.pending(null).stream())
                .anyMatch(each ->
                        (posted.equals(each.queue) || probes.equals(each.queue)) && SourceFilter.listensTo(each, peer));
    }

    /** The message that a receive would match now. It fails if there is none and none can come. */
    public @Nullable UnexpectedMessage peek(
            @Nullable Channel from, @Nullable GroupMembers members, int context, long tag, long mask) {
        int peer = from == null ? Messenger.ANY_SOURCE : from.number();
        UnexpectedMessage message = unexpected.find(SourceFilter.of(from, members), context, peer, tag, mask);
        if (message == null && !outOfOffers.isEmpty()) askForHeldSends(from, members);
        if (message == null && from != null && !from.open()) {
            throw new RequestException(
                    Objects.requireNonNull(from.endKind()), from.number(), "probe failed: " + from.endReason());
        }
        return message;
    }

    /** Starts a probe that {@link #begin} made. */
    public Request probe(Operation probe) {
        UnexpectedMessage message = findFor(probe);
        if (message != null) {
            answer(probe, message);
        } else if (probe.channel == null || probe.channel.requireOpen(probe)) {
            probes.add(probe);
            probe.show(QueueSchema.Kind.POSTED, QueueSchema.Step.UNMATCHED);
            askForHeldSends(probe.channel, probe.members);
        }
        return probe;
    }

    private static void answer(Operation probe, UnexpectedMessage message) {
        probe.peer = message.peer;
        probe.tag = message.tag;
        probe.position = message.length;
        probe.complete();
    }

    private void deliverStored(UnexpectedMessage message, Operation receive) {
        Channel from = message.sender();
        if (message.isOffer) deliverOffer(from, message.tag, message.offerId, message.length, receive);
        else deliverEager(from, message.tag, message.segment, message.offset, message.length, receive);
        release(message);
    }

    /** Ends a stored message, and returns its credit. */
    void release(UnexpectedMessage message) {
        TagPeer peer = peers.of(message.sender());
        boolean offer = message.isOffer;
        long length = message.length;
        unexpected.remove(message);
        if (offer) {
            peer.noteOfferEnded();
            peer.noteOfferUnstored();
        } else {
            peer.noteMatched(length);
            peer.noteUnstored(length);
        }
    }

    private boolean onEager(Channel from, int header, long tag, MemorySegment data, long offset, int length) {
        TagPeer peer = peers.of(from);
        peer.routes.eager.countReceived(tag, length);
        Operation receive = posted.take(Frames.number(header), from, tag);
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
        TagPeer peer = peers.of(from);
        peer.noteOffer();
        peer.routes.rendezvous.countReceived(tag, size);
        Operation receive = posted.take(Frames.number(header), from, tag);
        if (receive == null) {
            peer.noteOfferStored();
            noteUnexpected(unexpected.addOffer(from, Frames.number(header), tag, senderId, size));
        } else {
            deliverOffer(from, tag, senderId, size, receive);
            peer.noteOfferEnded();
        }
        if (peer.isOutOfOffers()) {
            if (isWaitingFor(from)) peer.grantOffers();
            else outOfOffers.add(from);
        }
        return true;
    }

    private boolean onWithdraw(Channel from, int header, long tag, MemorySegment data, long offset, int length) {
        UnexpectedMessage offer = unexpected.findOffer(from, Frames.field(data, offset, length, 0));
        if (offer != null) release(offer);
        return true;
    }

    private void dropMessagesOf(Channel gone) {
        while (gone.storedBytes() > 0) {
            UnexpectedMessage message = Objects.requireNonNull(unexpected.oldestOf(gone));
            WorkerErrors.note(
                    "unmatched",
                    -1,
                    "dropped a message with tag " + message.tag + " of " + message.length
                            + " bytes: no receive wanted it, and its endpoint was closed long ago");
            release(message);
        }
    }

    private void noteUnexpected(UnexpectedMessage message) {
        knownEmpty = false;
        for (Operation probe = probes.first(), next; probe != null; probe = next) {
            next = probe.next;
            if (SourceFilter.matches(probe, message.sender(), message.context, message.tag)) {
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
        operations.assign(receive, from);
        if (!bind(receive, from, tag, length)) {
            rendezvous.decline(from, senderId);
        } else if (receive.payload instanceof Claim claim) {
            claim.offerId = senderId;
            receive.position = length;
            receive.complete();
        } else {
            rendezvous.accept(receive, from, senderId, length);
        }
    }

    /** Asks for the data of an offer that was claimed. The receive has been given a buffer that holds them. */
    public void accept(Claim claim, Operation receive, long length) {
        rendezvous.accept(receive, claim.sender(), claim.offerId, length);
    }

    /** Lets the sender of an offer that was claimed keep its data. */
    public void decline(Claim claim) {
        rendezvous.decline(claim.sender(), claim.offerId);
    }
    /** Ties a receive to its message, and fails it if the message does not fit. */
    private static boolean bind(Operation receive, Channel from, long tag, long length) {
        if (receive.channel == null) receive.channel = from;
        receive.peer = from.number();
        receive.tag = tag;
        receive.mask = -1;
        if (receive.payload instanceof Claim claim) {
            claim.bind(from);
            return true;
        }
        if (length <= receive.length) return true;
        receive.fail(
                RequestException.Kind.TRUNCATED,
                "the message has " + length + " bytes, but the buffer holds only " + receive.length
                        + ". Receive into a larger buffer; probe tells a message's length.");
        return false;
    }

    /** The messages that no receive has taken, oldest first. */
    public List<UnexpectedMessage> unmatched() {
        return unexpected.list();
    }

    public void freeRows() {
        unexpected.freeRows();
    }

    public void close() {
        unexpected.close();
    }
}
