package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.transport.PostingLink;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Sends each frame as one message. A provider may move nothing unless it is called, so a frame counts as held until its
 * completion.
 */
final class OfiLink implements PostingLink, Ticket.Owner {
    private static final int MOST_IN_FLIGHT = 32;

    final Peer peer;
    final long destination;
    private final Queues queues;
    private final Fabric fabric;
    private final long cookie;
    private final int maxPayload;
    private int sequence;
    private int inFlight;
    private boolean refused;
    private boolean needsReceipt;
    private volatile @Nullable String failure;

    OfiLink(Queues queues, Peer peer, long destination, OfiAddress address) {
        this.queues = queues;
        this.peer = peer;
        this.destination = destination;
        fabric = queues.fabric;
        cookie = address.cookie;
        maxPayload = Math.min(queues.bufferBytes, address.messageBytes) - Envelope.BYTES;
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
        synchronized (fabric) {
            Ticket ticket = take(peer.localId());
            if (ticket == null) return Outcome.FULL;
            try {
                Raw.copy(data, offset, Raw.ALL, ticket.buffer + Envelope.BYTES, length);
            } catch (RuntimeException e) {
                queues.giveBack(ticket);
                throw e;
            }
            Raw.putInt(ticket.buffer + Envelope.SEQUENCE, sequence);
            Raw.putInt(ticket.buffer + Envelope.HEADER, header);
            Raw.putLong(ticket.buffer + Envelope.WORD, word);
            int bytes = Envelope.BYTES + length;
            if (!post(ticket, bytes, bytes <= fabric.offer.maxInject() ? Abi.FI_INJECT : 0)) return Outcome.FULL;
            sequence++;
            needsReceipt = true;
            return Outcome.HELD;
        }
    }

    private @Nullable Ticket take(long sender) {
        if (inFlight == MOST_IN_FLIGHT) queues.reap();
        if (inFlight == MOST_IN_FLIGHT || failure != null) return null;
        try {
            Ticket ticket = queues.take(this);
            Raw.putLong(ticket.buffer + Envelope.COOKIE, cookie);
            Raw.putLong(ticket.buffer + Envelope.SENDER, sender);
            return ticket;
        } catch (RequestException noMoreBuffers) {
            // Those that are in flight come back.
            refused = true;
            return null;
        }
    }

    private boolean post(Ticket ticket, int bytes, long flags) {
        int status = queues.send(ticket, bytes, destination, flags);
        refused = status == -Abi.FI_EAGAIN;
        if (status == 0) inFlight++;
        else queues.giveBack(ticket);
        if (status != 0 && !refused) fail(fabric.library.describe("fi_sendmsg", status));
        return status == 0;
    }

    @Override
    public void completed(Ticket ticket, long length, int error) {
        inFlight--;
        queues.giveBack(ticket);
        if (error != 0) fail(fabric.library.describe("a send", error));
    }

    @Override
    public boolean flush() {
        synchronized (fabric) {
            if (inFlight > 0) queues.reap();
            return inFlight == 0 && failure == null;
        }
    }

    /** An ordinary completion may only mean that a socket has the bytes, and closing it could still lose them. */
    @Override
    public boolean isDrained() {
        synchronized (fabric) {
            if (!flush()) return false;
            if (!needsReceipt) return true;
            Ticket ticket = take(Envelope.NOBODY);
            if (ticket != null && post(ticket, Envelope.BYTES, Abi.FI_TRANSMIT_COMPLETE)) needsReceipt = false;
            return false;
        }
    }

    /** Whether the provider has turned a message away, of which no completion need tell the end. */
    boolean wasRefused() {
        return refused && failure == null;
    }

    void fail(String reason) {
        if (failure == null) failure = reason;
    }

    @Nullable
    String failure() {
        return failure;
    }
}
