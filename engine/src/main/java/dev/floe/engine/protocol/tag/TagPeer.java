package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.OperationList;
import dev.floe.engine.protocol.SizeRoutes;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.schema.Service;
import dev.floe.engine.transport.WorkerAddress;
import org.jspecify.annotations.Nullable;

/**
 * The budget for unexpected messages between this worker and one peer. An eager send spends credit, and the receiver
 * returns it once the message has been matched. Without credit a send goes by rendezvous, which holds its sender back
 * but, unlike a blocked link, lets later messages through: a program that is correct in MPI cannot deadlock on it.
 *
 * <p>Offers take memory too, so they have credit of their own, and without it sends stay with their sender. A receiver
 * that waits for the peer may want one of those, and then {@linkplain #grantOffers grants} more.
 */
final class TagPeer {
    // What a stored message takes besides its data: its object, its entry in an index and its least pool element.
    static final int COST_PER_MESSAGE = 320;
    // Far from overflow even when the budget is "inf".
    private static final long MAX_CREDIT = 1L << 60;
    private static final long MIN_OFFERS = 8;
    // A rank is trusted with as many as the program makes it send.
    private static final long MAX_OFFERS_OF_CLIENT = 1 << 20;

    final SizeRoutes routes;

    /** The sends that wait for credit for an offer, and the one that has left them for the outbox. */
    final OperationList heldSends = new OperationList();

    @Nullable
    Operation resumed;

    /** Whether there are any such, which no later send may overtake. */
    boolean holdsSends;

    private final Channel channel;
    private final long budget;
    private final long returnAt;
    private final long offersPerReturn;
    // As the sender.
    private long credit;
    private long offerCredit;
    private boolean granted;

    // As the receiver.
    private long owed;
    private long stored;
    private long offersOwed;
    private long offersStored;
    private long offersAllowed;

    TagPeer(Channel channel, long ownBudget) {
        this.channel = channel;
        budget = Math.min(ownBudget, MAX_CREDIT);
        returnAt = budget / 4;
        offersAllowed = offersFor(budget);
        offersPerReturn = offersAllowed / 4;
        routes = new SizeRoutes(channel, Service.TAG);
        refresh();
    }

    private static long offersFor(long budget) {
        return Math.max(MIN_OFFERS, budget / 4 / COST_PER_MESSAGE);
    }

    void refresh() {
        routes.refresh();
        WorkerAddress address = channel.address();
        if (!granted && address != null) {
            granted = true;
            long peersBudget = Math.min(address.unexpectedBudget(), MAX_CREDIT);
            addCredit(peersBudget, offersFor(peersBudget));
        }
    }

    /** Whether a new send may go eagerly right now. */
    boolean maySendAtOnce(long length) {
        return hasCredit(length) && !holdsSends;
    }

    boolean hasCredit(long length) {
        return length + COST_PER_MESSAGE <= credit;
    }

    void spendCredit(long length) {
        credit -= length + COST_PER_MESSAGE;
    }

    boolean hasOfferCredit() {
        return offerCredit > 0;
    }

    void spendOfferCredit() {
        offerCredit--;
    }

    void addCredit(long bytes, long offers) {
        credit += bytes;
        offerCredit += offers;
    }

    void noteStored(long length) {
        stored += length + COST_PER_MESSAGE;
        if (stored > budget) throw new ProtocolViolation("more unexpected data than its budget allows");
        channel.addStoredBytes(length + COST_PER_MESSAGE);
    }

    void noteUnstored(long length) {
        stored -= length + COST_PER_MESSAGE;
        channel.addStoredBytes(-length - COST_PER_MESSAGE);
    }

    void noteMatched(long length) {
        owed += length + COST_PER_MESSAGE;
        if (owed >= returnAt) {
            channel.outbox.control(Frames.TAG_CREDIT, owed, 0, 0);
            owed = 0;
        }
    }

    void noteOffer() {
        if (offersAllowed == 0) throw new ProtocolViolation("more offers than its budget allows");
        offersAllowed--;
    }

    void noteOfferStored() {
        if (++offersStored > Math.max(MAX_OFFERS_OF_CLIENT, offersFor(budget)) && !channel.isRank())
            throw new ProtocolViolation("over " + MAX_OFFERS_OF_CLIENT + " messages that no receive wants");
        channel.addStoredBytes(COST_PER_MESSAGE);
    }

    void noteOfferUnstored() {
        offersStored--;
        channel.addStoredBytes(-COST_PER_MESSAGE);
    }

    /** An offer has been matched or withdrawn. */
    void noteOfferEnded() {
        if (++offersOwed >= offersPerReturn) grantOffers();
    }

    /** Whether the peer has used up its offers, and so may be holding sends back. */
    boolean isOutOfOffers() {
        return offersAllowed == 0;
    }

    /** Allows more offers, whether or not as many have ended. */
    void grantOffers() {
        offersOwed -= offersPerReturn;
        offersAllowed += offersPerReturn;
        channel.outbox.control(Frames.TAG_CREDIT, 0, offersPerReturn, 0);
    }
}
