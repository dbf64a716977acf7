package dev.floe.cli.perf;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/** A test in which each rank of the pair exposes one region to the other. */
abstract class RemoteMemory extends Bench {
    /** One operation is too short to time alone. */
    static final int LAP = 32;

    final MemorySegment exposed;
    final RemoteRegion remote;
    final Endpoint endpoint;
    final boolean check;
    private final Region region;

    RemoteMemory(Setup setup, int inFlight) {
        super(setup, inFlight);
        check = setup.workload().check();
        endpoint = job.endpoint(peer);
        exposed = job.allocate(setup.size());
        region = job.memory().register(exposed);
        byte[] key = new byte[Region.MAX_KEY_BYTES];
        job.send(peer, 2, MemorySegment.ofArray(region.key()));
        long length = job.receive(peer, 2, MemorySegment.ofArray(key)).length();
        remote = endpoint.unpack(Arrays.copyOf(key, (int) length));
    }

    /** The passive rank serves while it waits for this. */
    @Override
    void finish() {
        if (leads) job.send(peer, 0, MemorySegment.NULL);
        else job.receive(peer, 0, MemorySegment.NULL);
    }

    @Override
    void close() {
        remote.close();
        region.close();
        job.free(exposed);
        super.close();
    }

    /** Each rank puts, and watches the last byte of its own region for the other's answer. */
    static final class PutLatency extends RemoteMemory {
        private static final VarHandle BYTE = ValueLayout.JAVA_BYTE.varHandle();

        private final long last;
        private final Request[] puts = new Request[1];
        private long round;

        PutLatency(Setup setup) {
            super(setup, 1);
            last = setup.size() - 1;
        }

        @Override
        int legs() {
            return 2;
        }

        @Override
        void run(int iterations) {
            for (int i = 0; i < iterations; i++) {
                round++;
                if (leads) put();
                lap(1);
                while ((byte) BYTE.getAcquire(exposed, last) != (byte) round) {
                    if (remote.isDirect() || job.worker().progress() == 0) Idle.pause(endpoint);
                }
                if (check) Buffers.verify(exposed.asSlice(0, last), round);
                if (!leads) put();
            }
        }

        private void put() {
            if (puts[0] != null) puts[0].await();
            MemorySegment source = out.outgoing();
            source.set(ValueLayout.JAVA_BYTE, last, (byte) round);
            if (check) {
                // One put's bytes may land in any order, so the watched byte follows on its own.
                remote.put(0, source.asSlice(0, last));
                endpoint.fence();
                puts[0] = remote.iput(last, source.asSlice(last));
            } else {
                puts[0] = remote.iput(0, source);
            }
        }

        @Override
        void finish() {
            if (puts[0] != null) puts[0].await();
            Arrays.fill(puts, null);
            acknowledge();
            super.finish();
        }
    }

    static final class PutBandwidth extends RemoteMemory {
        private final Request[] requests;

        PutBandwidth(Setup setup) {
            super(setup, setup.workload().check() ? 1 : setup.workload().window());
            requests = new Request[window];
        }

        @Override
        void run(int iterations) {
            for (int left = iterations; leads && left > 0; left -= window) {
                int count = Math.min(left, window);
                for (int i = 0; i < count; i++) requests[i] = remote.iput(0, out.outgoing());
                awaitAll(requests, count);
                if (check) {
                    remote.get(0, in.incoming());
                    in.arrived();
                }
                lap(count);
            }
        }
    }

    static final class Get extends RemoteMemory {
        Get(Setup setup) {
            super(setup, 1);
        }

        @Override
        void run(int iterations) {
            for (int i = 1; leads && i <= iterations; i++) {
                if (check) remote.put(0, out.outgoing());
                remote.get(0, in.incoming());
                in.arrived();
                if (i % LAP == 0) lap(LAP);
            }
        }
    }
}
