package dev.floe.cli.perf;

import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;

/** Atomic operations that each raise a remote counter by one, so that every result can be checked. */
final class Atomics extends RemoteMemory {
    enum Kind {
        ADD,
        FETCH_ADD,
        SWAP,
        COMPARE_SWAP
    }

    private final Kind kind;
    private final boolean wide;
    private final Request[] requests;
    private long counter;

    Atomics(Setup setup, Kind kind) {
        super(setup, kind == Kind.ADD ? setup.workload().window() : LAP);
        this.kind = kind;
        wide = setup.size() == Long.BYTES;
        requests = new Request[window];
    }

    @Override
    void run(int iterations) {
        for (int left = iterations; leads && left > 0; left -= window) {
            int count = Math.min(left, window);
            if (kind == Kind.ADD) add(count);
            else for (int i = 0; i < count; i++) expect(fetch(), counter++);
            lap(count);
        }
    }

    private void add(int count) {
        for (int i = 0; i < count; i++) {
            requests[i] = wide
                    ? remote.iatomicLong(RemoteRegion.Atomic.ADD, 0, 1)
                    : remote.iatomicInt(RemoteRegion.Atomic.ADD, 0, 1);
        }
        awaitAll(requests, count);
        counter += count;
        if (check) expect(apply(RemoteRegion.Atomic.ADD, 0), counter);
    }

    private long fetch() {
        if (kind == Kind.FETCH_ADD) return apply(RemoteRegion.Atomic.ADD, 1);
        if (kind == Kind.SWAP) return apply(RemoteRegion.Atomic.SWAP, counter + 1);
        return wide
                ? remote.compareAndSwapLong(0, counter, counter + 1)
                : remote.compareAndSwapInt(0, (int) counter, (int) counter + 1);
    }

    private long apply(RemoteRegion.Atomic operation, long operand) {
        return wide ? remote.atomicLong(operation, 0, operand) : remote.atomicInt(operation, 0, (int) operand);
    }

    private void expect(long fetched, long wanted) {
        if (fetched != (wide ? wanted : (int) wanted))
            throw new IllegalStateException("fetched " + fetched + ", not " + wanted);
    }
}
