package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Raw;
import dev.floe.engine.transport.Mover;

/** One atomic operation, from its post to its completion. It is used again. Callers hold the fabric's monitor. */
final class AtomicCall implements OperationContext.Owner {
    FabricAtomics.Kind kind = FabricAtomics.Kind.ADD;
    int size;
    long address;
    long key;
    long operand;
    long expected;
    boolean fetches;

    FabricAtomics.Listener listener = (_, _, _) -> {};
    long id;
    Mover.Ending ending = Mover.Ending.COMPLETE;

    long old;
    int error;
    private final AtomicQueue queue;
    private boolean posted;
    private boolean done;

    AtomicCall(AtomicQueue queue) {
        this.queue = queue;
    }

    void prepare(FabricAtomics.Kind what, int bytes, long remoteAddress, long remoteKey, long value) {
        kind = what;
        size = bytes;
        address = remoteAddress;
        key = remoteKey;
        operand = value;
        fetches = true;
        posted = false;
        done = false;
    }

    void prepareAddToGate(FabricAtomics.Lease lease, long value) {
        prepare(FabricAtomics.Kind.ADD, Long.BYTES, lease.gateAddress(), lease.gateKey(), value);
    }

    /** Posts it unless that has been done, and tells whether it has completed, well or not. */
    boolean advance(long destination) {
        if (!posted) post(destination);
        return done;
    }

    private void post(long destination) {
        OperationContext ticket;
        try {
            ticket = queue.queues.take(this);
        } catch (RequestException noMoreBuffers) {
            // Those that are in flight come back.
            return;
        }
        write(ticket.buffer + AtomicQueue.OPERAND, operand);
        write(ticket.buffer + AtomicQueue.EXPECTED, expected);
        int status = queue.post(this, ticket, destination);
        posted = status != -Abi.FI_EAGAIN;
        if (!posted) queue.queues.giveBack(ticket);
        else if (status != 0) completed(ticket, 0, status);
    }

    private void write(long at, long value) {
        if (size == Long.BYTES) Raw.putLong(at, value);
        else Raw.putInt(at, (int) value);
    }

    @Override
    public void completed(OperationContext ticket, long length, int code) {
        long result = ticket.buffer + AtomicQueue.RESULT;
        old = size == Long.BYTES ? Raw.getLong(result) : Raw.getInt(result);
        error = code;
        done = true;
        queue.queues.giveBack(ticket);
    }
}
