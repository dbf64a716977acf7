package dev.floe.engine.protocol.waiting;

import dev.floe.engine.os.Clock;
import dev.floe.engine.os.ContextSwitches;
import dev.floe.engine.os.Poller;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.ProtocolVariables;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.state.Counter;

/** What a thread does between polls that find nothing: it spins, then yields, then sleeps. */
final class Backoff {
    private static final int SPINS_PER_CLOCK_READ = 32;
    // A yield that takes this long may have let another thread run, and spinning would only keep that one off the CPU.
    private static final long SUSPECT_YIELD_NANOS = 1000;
    private static final long SHARED_CPU_NANOS = 10_000;
    private static final int YIELDS_TO_TRUST_CPU = 8;
    // Senders do not fence before they look for sleepers, so a wake-up can be missed just as the sleep begins.
    private static final int FIRST_SLEEP_MILLIS = 1;
    private static final int MAX_SLEEP_MILLIS = (int) Clock.TICK_MILLIS;

    private final WorkerLock lock;
    private final Progress progress;
    private final Poller poller;
    private final Counter sleeps = Counter.named("worker_sleeps", "Times that a wait went to sleep.");
    private final Counter sleepNanos = Counter.named("worker_sleep_nanos", "Nanoseconds that waits have slept.");
    private final ContextSwitches switches = new ContextSwitches();

    private int rounds;
    private long idleSince;
    private int distrust;
    private boolean spinning = true;
    private boolean slept;

    Backoff(WorkerLock lock, Progress progress, Poller poller) {
        this.lock = lock;
        this.progress = progress;
        this.poller = poller;
    }

    void reset() {
        rounds = 0;
        spinning = true;
        slept = false;
    }

    /** Takes one step of the spin if it lasts; it reads no clock in most. */
    boolean spin() {
        if (!spinning) return false;
        if (distrust == 0 && ++rounds % SPINS_PER_CLOCK_READ != 0) {
            Thread.onSpinWait();
            return true;
        }
        long now = System.nanoTime();
        if (rounds <= SPINS_PER_CLOCK_READ) idleSince = now;
        else rounds = SPINS_PER_CLOCK_READ;
        long limit = progress.variables().get(ProtocolVariables.SPIN_TIME).toNanos();
        if (limit == Long.MAX_VALUE) setDistrust(0);
        spinning = distrust == 0 && now - idleSince < limit;
        return false;
    }

    /** Yields or sleeps, once the spin is over. The caller does not hold the lock. */
    @SuppressWarnings("ThreadPriorityCheck") // Yielding is the point: the peer may need this CPU.
    void rest(long maxNanos) {
        if (spinning) return;
        long now = System.nanoTime();
        if (now
                        - idleSince
                        - progress.variables().get(ProtocolVariables.SPIN_TIME).toNanos()
                < progress.variables().get(ProtocolVariables.YIELD_TIME).toNanos()) {
            Thread.yield();
            setDistrust(wasShared(System.nanoTime() - now) ? YIELDS_TO_TRUST_CPU : Math.max(0, distrust - 1));
        } else {
            sleep(Math.clamp(Math.ceilDiv(maxNanos, 1_000_000), 0, slept ? MAX_SLEEP_MILLIS : FIRST_SLEEP_MILLIS));
        }
    }

    private void setDistrust(int yields) {
        distrust = yields;
        progress.setCpuShared(yields > 0);
    }

    // A peer that only answers and yields back is as quick as a slow system call, so the kernel must tell the two
    // apart.
    private boolean wasShared(long yieldNanos) {
        if (yieldNanos > SHARED_CPU_NANOS) return true;
        return distrust <= 1 && yieldNanos > SUSPECT_YIELD_NANOS && switches.sinceLastLook() > 0;
    }

    private void sleep(int millis) {
        if (!slept) sleeps.add(1);
        slept = true;
        boolean idle;
        lock.enter();
        try {
            idle = progress.arm();
        } finally {
            lock.exitQuietly();
        }
        long start = System.nanoTime();
        poller.await(idle ? millis : 0);
        sleepNanos.add(System.nanoTime() - start);
        lock.enter();
        try {
            progress.disarm();
        } finally {
            lock.exitQuietly();
        }
    }
}
