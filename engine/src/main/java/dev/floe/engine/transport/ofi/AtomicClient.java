package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the atomics of one lease in batches: it counts itself into the lease's {@linkplain LeaseRefcounts refcount}, makes
 * those that wait, and leaves. They end only after it has left, so a caller who then stops holds no revocation up.
 * Guarded by the fabric's monitor.
 */
final class AtomicClient implements RdmaAtomics.Client {
    private static final int MAX_PER_BATCH = 32;
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(10);

    private enum Step {
        OUTSIDE,
        ENTERING,
        INSIDE,
        LEAVING
    }

    private final OfiAtomics atomics;
    private final RdmaAtomics.Lease lease;
    private final long destination;
    private final @Nullable OfiLink link;
    private final AtomicCall refcountCall;
    private final ArrayDeque<AtomicCall> waiting = new ArrayDeque<>();
    private final List<AtomicCall> batch = new ArrayList<>();
    private Step step = Step.OUTSIDE;
    private boolean failed;
    private @Nullable Deadline leaveBy;

    /** The link is null for this worker's own memory. */
    AtomicClient(OfiAtomics atomics, RdmaAtomics.Lease lease, long destination, @Nullable OfiLink link) {
        this.atomics = atomics;
        this.lease = lease;
        this.destination = destination;
        this.link = link;
        refcountCall = new AtomicCall(atomics.queue);
    }

    @Override
    public void start(
            RdmaAtomics.Listener listener,
            long id,
            RdmaAtomics.Kind kind,
            long offset,
            int size,
            long operand,
            long expected) {
        synchronized (atomics.fabric) {
            AtomicCall call = atomics.newCall();
            call.prepare(kind, size, lease.address() + offset, lease.key(), operand);
            call.expected = expected;
            call.listener = listener;
            call.id = id;
            boolean wasIdle = isIdle();
            waiting.add(call);
            if (wasIdle && advance()) atomics.activate(this);
        }
    }

    private boolean isIdle() {
        return waiting.isEmpty() && batch.isEmpty();
    }

    /** Goes as far as the completions allow, and tells whether there is more to do. */
    boolean advance() {
        // An owner who has closed the link may live on, and its revocation waits for whoever the refcount counts.
        if (leaveBy == null && link != null && link.failure() != null) leaveBy = Deadline.after(TIME_TO_LEAVE);
        failed |= leaveBy != null && leaveBy.hasPassed();
        while (!failed && !isIdle()) {
            Step next = nextStep();
            if (next == step) break;
            step = next;
        }
        if (failed) {
            batch.addAll(waiting);
            waiting.clear();
            finishBatch(Rdma.Ending.FAILED);
        }
        return !isIdle();
    }

    /** Gives the present step while its operations are under way. */
    private Step nextStep() {
        return switch (step) {
            case OUTSIDE -> enter();
            case ENTERING -> succeeded(refcountCall) ? admit() : step;
            case INSIDE -> batchSucceeded() ? leave(Rdma.Ending.COMPLETE) : step;
            case LEAVING -> succeeded(refcountCall) ? finishBatch(refcountCall.ending) : step;
        };
    }

    private Step enter() {
        failed = leaveBy != null;
        if (failed) return Step.OUTSIDE;
        refcountCall.prepareAddToRefcount(lease, 1);
        return Step.ENTERING;
    }

    private Step admit() {
        while (!waiting.isEmpty() && batch.size() < MAX_PER_BATCH) batch.add(waiting.removeFirst());
        if (leaveBy != null) return leave(Rdma.Ending.FAILED);
        return LeaseRefcounts.generation(refcountCall.old) == lease.generation()
                ? Step.INSIDE
                : leave(Rdma.Ending.STOPPED);
    }

    private Step leave(Rdma.Ending ending) {
        refcountCall.prepareAddToRefcount(lease, -1);
        refcountCall.fetches = false;
        refcountCall.ending = ending;
        return Step.LEAVING;
    }

    private Step finishBatch(Rdma.Ending ending) {
        for (int i = 0; i < batch.size(); i++) atomics.finish(batch.get(i), ending);
        batch.clear();
        return Step.OUTSIDE;
    }

    private boolean batchSucceeded() {
        boolean all = true;
        for (int i = 0; i < batch.size() && !failed; i++) all &= succeeded(batch.get(i));
        return all;
    }

    private boolean succeeded(AtomicCall call) {
        if (!call.advance(destination)) return false;
        if (call.error == 0) return true;
        failed = true;
        if (link != null) link.fail(atomics.fabric.library.describe("an atomic", call.error));
        return false;
    }
}
