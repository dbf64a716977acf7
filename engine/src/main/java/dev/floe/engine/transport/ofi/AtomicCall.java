package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;

/** One atomic operation, from its post to its completion. It is used again. Callers hold the fabric's monitor. */
final class AtomicCall implements OperationContext.Owner {
    RdmaAtomics.Kind kind = RdmaAtomics.Kind.ADD;
    int size;
    long address;
    long key;
    long operand;
    long expected;
    boolean fetches;

    RdmaAtomics.Listener listener = (_, _, _) -> {};
    long id;
    Rdma.Ending ending = Rdma.Ending.COMPLETE;

    long old;
    int error;
    private final AtomicQueue queue;
    private boolean posted;
    private boolean done;

    AtomicCall(AtomicQueue queue) {
        this.queue = queue;
    }

    void prepare(RdmaAtomics.Kind what, int bytes, long remoteAddress, long remoteKey, long value) {
        kind = what;
        size = bytes;
        address = remoteAddress;
        key = remoteKey;
        operand = value;
        fetches = true;
        posted = false;
        done = false;
    }

    void prepareAddToRefcount(RdmaAtomics.Lease lease, long value) {
        prepare(RdmaAtomics.Kind.ADD, Long.BYTES, lease.refcountAddress(), lease.refcountKey(), value);
    }

    /** Posts it unless that has been done, and tells whether it has completed, well or not. */
    boolean advance(long destination) {
        if (!posted) post(destination);
        return done;
    }

    private void post(long destination) {
        OperationContext operation = queue.queues.tryTake(this);
        if (operation == null) return;
        write(operation.buffer + AtomicQueue.OPERAND, operand);
        write(operation.buffer + AtomicQueue.EXPECTED, expected);
        int status = queue.post(this, operation, destination);
        posted = status != -Abi.FI_EAGAIN;
        if (!posted) queue.queues.giveBack(operation);
        else if (status != 0) completed(operation, 0, status);
    }

    private void write(long at, long value) {
        if (size == Long.BYTES) Raw.putLong(at, value);
        else Raw.putInt(at, (int) value);
    }

    @Override
    public void completed(OperationContext operation, long length, int code) {
        long result = operation.buffer + AtomicQueue.RESULT;
        old = size == Long.BYTES ? Raw.getLong(result) : Raw.getInt(result);
        error = code;
        done = true;
        queue.queues.giveBack(operation);
    }
}
