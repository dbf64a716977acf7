package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Frames;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.protocol.ProtocolViolation;
import dev.floe.engine.protocol.SizeRoutes;
import dev.floe.engine.schema.Service;
import dev.floe.engine.transport.WorkerAddress;

/**
 * The budget for unexpected messages between this worker and one peer. An eager send spends credit, and the receiver
 * returns it once the message has been matched. Without credit a send goes by rendezvous, which holds its sender back
 * but, unlike a blocked link, lets later messages through: a program that is correct in MPI cannot deadlock on it.
 */
final class TagPeer {
    private static final int COST_PER_MESSAGE = 64;
    // Far from overflow even when the budget is "inf".
    private static final long MOST_CREDIT = 1L << 60;

    final SizeRoutes routes;
    private final Channel channel;
    private final long budget = Math.min(ProtocolVariables.UNEXPECTED_BUDGET.get(), MOST_CREDIT);
    private final long returnAt = budget / 4;
    private long credit;
    private long owed;
    private long stored;
    private boolean granted;

    TagPeer(Channel channel) {
        this.channel = channel;
        routes = new SizeRoutes(channel, Service.TAG);
        refresh();
    }

    void refresh() {
        routes.refresh();
        WorkerAddress address = channel.address();
        if (!granted && address != null) {
            granted = true;
            credit += Math.min(address.unexpectedBudget(), MOST_CREDIT);
        }
    }

    boolean hasCredit(long length) {
        return length + COST_PER_MESSAGE <= credit;
    }

    void spendCredit(long length) {
        credit -= length + COST_PER_MESSAGE;
    }

    void addCredit(long bytes) {
        credit += bytes;
    }

    void noteStored(long length) {
        stored += length + COST_PER_MESSAGE;
        if (stored > budget) throw new ProtocolViolation("more unexpected data than its budget allows");
    }

    void noteUnstored(long length) {
        stored -= length + COST_PER_MESSAGE;
    }

    void noteMatched(long length) {
        owed += length + COST_PER_MESSAGE;
        if (owed >= returnAt) {
            channel.outbox.control(Frames.TAG_CREDIT, owed, 0, 0);
            owed = 0;
        }
    }
}
