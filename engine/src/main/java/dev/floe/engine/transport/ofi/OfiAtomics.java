package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Deadline;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.Counter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One worker's {@link RdmaAtomics}. Any thread that holds the fabric's monitor may advance them, but only the worker's
 * tells of their end.
 */
final class OfiAtomics implements RdmaAtomics {
    private static final long PAUSE_NANOS = 20_000;

    final Fabric fabric;
    final AtomicQueue queue;
    private final Counter made = Counter.named("ofi_atomics", "Atomics that libfabric made for this process.");
    private final Function<Peer, OfiLink> links;
    private final Runnable wake;
    private final long self;
    private final LeaseRefcounts refcounts;
    private final List<AtomicClient> active = new ArrayList<>();
    // What a revocation that ran out of time has left undone: its lease must still end.
    private final List<AtomicCall> overdue = new ArrayList<>();
    private final ArrayDeque<AtomicCall> finished = new ArrayDeque<>();
    private final ArrayDeque<AtomicCall> spare = new ArrayDeque<>();

    OfiAtomics(WorkQueue queues, Function<Peer, OfiLink> links, Runnable wake) throws UnavailableException {
        this.links = links;
        this.wake = wake;
        fabric = queues.fabric;
        queue = new AtomicQueue(queues);
        self = fabric.insert(fabric.name());
        refcounts = new LeaseRefcounts(fabric);
    }

    @Override
    public Exposure expose(Rdma.Pin pin) {
        synchronized (fabric) {
            return new LeasedRange(refcounts.open(pin));
        }
    }

    @Override
    public Client loopback(Lease lease) {
        return new AtomicClient(this, lease, self, null);
    }

    @Override
    public Client reach(Peer peer, Lease lease) {
        OfiLink link = links.apply(peer);
        return new AtomicClient(this, lease, link.destination, link);
    }

    AtomicCall newCall() {
        return spare.isEmpty() ? new AtomicCall(queue) : spare.pop();
    }

    void activate(AtomicClient client) {
        active.add(client);
    }

    void finish(AtomicCall call, Rdma.Ending ending) {
        call.ending = ending;
        finished.add(call);
    }

    /** Posts what is due. The caller holds the fabric's monitor, as for the next two. */
    void advance() {
        for (int i = overdue.size() - 1; i >= 0; i--) {
            if (overdue.get(i).advance(self)) overdue.remove(i);
        }
        for (int i = active.size() - 1; i >= 0; i--) {
            if (!active.get(i).advance()) active.remove(i);
        }
    }

    boolean isUnderWay() {
        return !active.isEmpty() || !overdue.isEmpty();
    }

    boolean hasNews() {
        return !finished.isEmpty();
    }

    /** Tells the listeners of what has ended, and gives how many those were. */
    int poll() {
        int count = 0;
        for (AtomicCall call = next(null); call != null; call = next(call), count++) {
            if (call.ending == Rdma.Ending.COMPLETE) made.add(1);
            call.listener.ended(call.id, call.ending, call.old);
        }
        return count;
    }

    private @Nullable AtomicCall next(@Nullable AtomicCall told) {
        synchronized (fabric) {
            if (told == null) advance();
            // One that failed may have a completion still to come.
            else if (told.ending != Rdma.Ending.FAILED) spare.push(told);
            return finished.poll();
        }
    }

    private final class LeasedRange implements Exposure {
        private final Lease lease;
        private final AtomicCall call = new AtomicCall(queue);
        private boolean vacated;

        LeasedRange(Lease lease) {
            this.lease = lease;
            call.prepareAddToRefcount(lease, LeaseRefcounts.NEXT_GENERATION);
        }

        @Override
        public Lease lease() {
            return lease;
        }

        @Override
        public boolean revoke(Duration timeout) {
            Deadline deadline = Deadline.after(timeout);
            while (true) {
                synchronized (fabric) {
                    if (fabric.isClosed() || vacated) return true;
                    if (call.error != 0) return false;
                    if (deadline.hasPassed()) {
                        if (!call.advance(self)) overdue.add(call);
                        return false;
                    }
                    // This may be the thread that drives the worker, or the worker's may be asleep.
                    if (queue.queues.reap() > 0) wake.run();
                    advance();
                    look();
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }

        private void look() {
            if (!call.advance(self) || call.error != 0) return;
            vacated = LeaseRefcounts.isEmpty(call.old);
            if (vacated) refcounts.giveBack(lease);
            else call.prepareAddToRefcount(lease, 0);
        }
    }
}
