package dev.floe.engine.protocol.rma;

import dev.floe.engine.protocol.Outbox;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.protocol.wire.ProtocolViolation;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.RdmaAtomics;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The frames of remote memory. A request's word is the region's token, and its payload starts with three words: the
 * request's id, the offset and the length.
 */
final class RmaFrames {
    /** The data follows the three words, or comes as {@link #PUT_DATA}. */
    static final int PUT = Frames.FIRST_REMOTE_MEMORY;
    /** Word: the request. Payload: its next bytes. */
    static final int PUT_DATA = Link.BULK | (PUT + 1);
    /** It is answered by {@link Frames#DATA}, unless it is empty or refused. */
    static final int GET = PUT + 2;
    /** Number: the {@link Atomics} code. Two more words: the operand, and the value to compare with. */
    static final int ATOMIC = PUT + 3;
    /** Number: the {@link AccessStatus}. Word: the request. Payload: an atomic's old value. */
    static final int ANSWER = PUT + 4;
    /** Two more words: the address and the key by which the network reads the sender's buffer. */
    static final int RDMA_PUT = PUT + 5;
    /** Two more words: the address and the key by which the network writes the sender's buffer. */
    static final int RDMA_GET = PUT + 6;
    /** Number: the {@link AccessStatus}. Word: the request. Payload: 0 if an allowed access must come again as frames. */
    static final int MOVED = PUT + 7;
    /**
     * Number: which piece. Word: an atomic whose answer is still to come. Payload: two words of the lease by which the
     * fabric can make the next ones.
     */
    static final int LEASE = PUT + 8;

    static final int REQUEST_FIELD = 0;
    static final int OFFSET_FIELD = 1;
    static final int LENGTH_FIELD = 2;
    static final int OPERAND_FIELD = 3;
    static final int EXPECTED_FIELD = 4;
    static final int ADDRESS_FIELD = 3;
    static final int KEY_FIELD = 4;
    static final int HEAD_BYTES = 3 * Long.BYTES;
    static final int ATOMIC_BYTES = 5 * Long.BYTES;
    static final int RDMA_BYTES = 5 * Long.BYTES;
    static final int LEASE_PIECES = 3;

    private RmaFrames() {}

    /** As control frames, the pieces wait for room and stay ahead of the atomic's answer. */
    static void sendLease(RdmaAtomics.Lease lease, Outbox to, long request) {
        to.control(Frames.header(LEASE, 0), request, lease.address(), lease.length());
        to.control(Frames.header(LEASE, 1), request, lease.key(), lease.refcountAddress());
        to.control(Frames.header(LEASE, 2), request, lease.refcountKey(), lease.generation());
    }

    /** Adds a piece to the words that have come, and gives the lease if it was the last. */
    static RdmaAtomics.@Nullable Lease readLease(long[] words, int piece, MemorySegment data, long offset, int length) {
        if (piece >= LEASE_PIECES) throw new ProtocolViolation("an unknown piece of a lease");
        words[2 * piece] = Frames.field(data, offset, length, 0);
        words[2 * piece + 1] =
                piece == 0 ? Frames.length(data, offset, length, 1) : Frames.field(data, offset, length, 1);
        if (piece < LEASE_PIECES - 1) return null;
        return new RdmaAtomics.Lease(words[0], words[1], words[2], words[3], words[4], words[5]);
    }
}
