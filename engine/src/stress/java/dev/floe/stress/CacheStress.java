package dev.floe.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.floe.engine.api.Region;
import dev.floe.engine.memory.cache.CacheEntry;
import dev.floe.engine.memory.cache.Registrar;
import dev.floe.engine.memory.cache.RegistrationCache;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/** One thread hits an entry of the registration cache while another merges it away. */
@JCStressTest
@Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "Held entries were registered, and each ended once.")
@State
public class CacheStress implements Registrar<AtomicBoolean> {
    private static final MemorySegment MEMORY = Arena.ofAuto().allocate(256);

    private final Gate gate = new Gate();
    private final AtomicInteger registered = new AtomicInteger();
    private final RegistrationCache<AtomicBoolean> cache = new RegistrationCache<>("stress", this);

    public CacheStress() {
        use(0, 100);
    }

    @Actor
    public void hit(ZZZ_Result result) {
        gate.pass();
        // About as long as a merge takes, so that the two overlap.
        result.r1 = true;
        for (int i = 0; i < 20; i++) result.r1 &= use(0, 100);
    }

    @Actor
    public void merge(ZZZ_Result result) {
        gate.pass();
        result.r2 = use(50, 200);
    }

    @Arbiter
    public void close(ZZZ_Result result) {
        boolean merged = registered.get() == 1;
        cache.close();
        result.r3 = merged && registered.get() == 0;
    }

    private boolean use(long offset, long length) {
        CacheEntry<AtomicBoolean> entry = cache.acquire("stress", MEMORY.asSlice(offset, length), Region.Access.READ_WRITE);
        Thread.onSpinWait();
        boolean live = entry.handle().get();
        cache.release(entry);
        return live;
    }

    @Override
    public AtomicBoolean register(long address, long length, Region.Access access) {
        registered.incrementAndGet();
        return new AtomicBoolean(true);
    }

    @Override
    public void deregister(AtomicBoolean handle) {
        handle.set(false);
        registered.decrementAndGet();
    }
}
