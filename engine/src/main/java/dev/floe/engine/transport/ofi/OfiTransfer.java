package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.state.Counter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A run of RMA reads or writes. One piece is in flight at a time, so a revocation has little to wait for. */
final class OfiTransfer implements Rdma.Transfer, OperationContext.Owner {
    private static final long MAX_PIECE_BYTES = 4 << 20;

    private final Counter moved = Counter.named("ofi_rma_bytes", "Bytes that libfabric's RMA moved for this process.");
    private final WorkQueue queues;
    private final OfiLink link;
    private final boolean inward;
    private final Rdma.Pin local;
    private final long remoteAddress;
    private final long remoteKey;
    private final Rdma.Watcher watcher;
    private long position;
    private long inFlight;
    private boolean stopped;

    OfiTransfer(
            WorkQueue queues,
            OfiLink link,
            boolean inward,
            Rdma.Pin local,
            long remoteAddress,
            long remoteKey,
            Rdma.Watcher watcher) {
        this.queues = queues;
        this.link = link;
        this.inward = inward;
        this.local = local;
        this.remoteAddress = remoteAddress;
        this.remoteKey = remoteKey;
        this.watcher = watcher;
    }

    /** Posts the next piece if it is time, and tells whether the transfer has ended. */
    boolean advance() {
        Rdma.Ending ending = step(watcher.mayContinue());
        if (ending == null) return false;
        moved.add(position);
        watcher.ended(ending);
        return true;
    }

    private Rdma.@Nullable Ending step(boolean allowed) {
        synchronized (queues.fabric) {
            if (inFlight > 0) return null;
            long left = local.segment().byteSize() - position;
            if (left == 0) return Rdma.Ending.COMPLETE;
            if (link.failure() != null) return Rdma.Ending.FAILED;
            if (stopped || !allowed) return Rdma.Ending.STOPPED;
            post(Math.min(left, Math.min(MAX_PIECE_BYTES, queues.fabric.offer.maxMessage())));
            return null;
        }
    }

    private void post(long length) {
        OperationContext operation = queues.tryTake(this);
        if (operation == null) return;
        queues.aim(
                local.segment().address() + position, length, local.descriptor(), remoteAddress + position, remoteKey);
        int status = queues.move(operation, link.destination, inward);
        link.noteAnswer(status);
        if (status == 0) inFlight = length;
        else if (status == -Abi.FI_EAGAIN) queues.giveBack(operation);
        else completed(operation, 0, status);
    }

    @Override
    public void completed(OperationContext operation, long length, int error) {
        queues.giveBack(operation);
        if (error == 0) position += inFlight;
        else link.fail(queues.describe(inward ? "an RMA read" : "an RMA write", error));
        inFlight = 0;
    }

    /** Whether the next poll has something to do for it. The caller holds the fabric's monitor. */
    boolean isDue() {
        return inFlight == 0;
    }

    @Override
    public boolean stop(Duration timeout) {
        return Deadline.after(timeout).poll(() -> {
            synchronized (queues.fabric) {
                stopped = true;
                if (inFlight > 0 && !queues.fabric.isClosed()) queues.reap();
                return inFlight == 0 || queues.fabric.isClosed();
            }
        });
    }
}
