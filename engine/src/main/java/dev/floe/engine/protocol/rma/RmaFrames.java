package dev.floe.engine.protocol.rma;

import dev.floe.engine.protocol.Frames;
import dev.floe.engine.spi.Link;
import dev.floe.engine.transport.ofi.FabricAtomics;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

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
    /** Number: the {@link Verdict}. Word: the request. Payload: an atomic's old value. */
    static final int ANSWER = PUT + 4;
    /** Two more words: the address and the key by which the network reads the sender's buffer. */
    static final int LENT_PUT = PUT + 5;
    /** Two more words: the address and the key by which the network writes the sender's buffer. */
    static final int LENT_GET = PUT + 6;
    /** Number: the {@link Verdict}. Word: the request. Payload: 0 if an allowed access must come again as frames. */
    static final int MOVED = PUT + 7;
    /** Word: an atomic whose answer is still to come. Payload: the lease by which the fabric can make the next ones. */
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
    static final int LENT_BYTES = 5 * Long.BYTES;
    static final int LEASE_BYTES = 6 * Long.BYTES;

    private RmaFrames() {}

    static void writeLease(FabricAtomics.Lease lease, MemorySegment frame) {
        long[] fields = {
            lease.address(), lease.length(), lease.key(), lease.gateAddress(), lease.gateKey(), lease.generation()
        };
        MemorySegment.copy(fields, 0, frame, ValueLayout.JAVA_LONG, 0, fields.length);
    }

    static FabricAtomics.Lease readLease(MemorySegment data, long offset, int length) {
        return new FabricAtomics.Lease(
                Frames.field(data, offset, length, 0),
                Frames.length(data, offset, length, 1),
                Frames.field(data, offset, length, 2),
                Frames.field(data, offset, length, 3),
                Frames.field(data, offset, length, 4),
                Frames.field(data, offset, length, 5));
    }
}
