package dev.floe.engine.transport.ofi;

import static dev.floe.engine.api.RemoteRegion.Atomic.ADD;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import dev.floe.engine.state.Counter;
import dev.floe.engine.transport.Transports;
import dev.floe.engine.variable.Source;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import dev.floe.testing.Ranks.Rank;
import dev.floe.testing.contract.Party;
import dev.floe.testing.contract.RemoteMemoryContract;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The fabric's own atomics, on regions of rank 0. */
final class AtomicScenes {
    private static final int RANKS = 3;
    private static final int ADDS = 70;
    private static final int BYTES = 64;
    // The test library fails an atomic with this operand when it is told to.
    private static final long DOOMED = 777;

    private final Set<Long> tickets = ConcurrentHashMap.newKeySet();
    private final AtomicLong granted = new AtomicLong();
    private volatile Region region;

    private static void run(int ranks, String transport, boolean threadSafe, Ranks.Body body) {
        Ranks.run(ranks, Map.of("transport", transport, "transport_ofi_atomics", "fabric"), threadSafe, body);
    }

    private static long madeByFabric() {
        return Counter.named("ofi_atomics", "").value();
    }

    static void run(String transport, boolean threadSafe) {
        AtomicScenes scene = new AtomicScenes();
        run(RANKS, transport, threadSafe, rank -> {
            RemoteRegion remote = scene.share(rank);
            assertThat(remote.isDirect()).isFalse();
            scene.everyRankDrawsTickets(rank, remote);
            if (rank.rank() == 1) {
                Scenes.atomics(remote, scene.region.segment());
                fenceAndFlush(rank, remote, scene.region.segment());
                badAccesses(remote);
            }
            rank.barrier();
            if (transport.equals("ofi")) scene.theOwnerNeedNotBeDriven(rank, remote);
            scene.revocation(rank, remote);
            RemoteMemoryContract.putsGetsAndAtomicsReachTheRegion(new Party(rank, rank.worker()));
        });
    }

    private RemoteRegion share(Rank rank) {
        if (rank.rank() == 0)
            region = rank.worker().memory().register("tally", rank.allocate(BYTES), Region.Access.READ_WRITE);
        rank.barrier();
        return rank.endpoint(0).unpack(region.key());
    }

    private void everyRankDrawsTickets(Rank rank, RemoteRegion remote) {
        long before = madeByFabric();
        rank.barrier();
        tickets.add(remote.atomicLong(ADD, 0, 1));
        MemorySegment results = MemorySegment.ofArray(new long[ADDS - 1]);
        List<Request> requests = new ArrayList<>();
        for (long at = 0; at < results.byteSize(); at += 8)
            requests.add(remote.iatomicLong(ADD, 0, 1, results.asSlice(at)));
        requests.forEach(Request::await);
        for (long ticket : results.toArray(JAVA_LONG)) tickets.add(ticket);
        rank.barrier();
        assertThat(tickets).hasSize(RANKS * ADDS).allMatch(ticket -> ticket < RANKS * ADDS);
        assertThat(madeByFabric() - before).as("none is left to a CPU").isEqualTo(RANKS * ADDS);
        rank.barrier();
    }

    private static void fenceAndFlush(Rank rank, RemoteRegion remote, MemorySegment memory) {
        Request put = remote.iput(32, Party.word(40));
        rank.endpoint(0).fence();
        Request add = remote.iatomicLong(ADD, 32, 2);
        rank.endpoint(0).flush(Await.DEADLINE);
        assertThat(memory.get(JAVA_LONG, 32)).isEqualTo(42);
        put.await();
        add.await();
    }

    private static void badAccesses(RemoteRegion remote) {
        assertRefused(remote.iatomicLong(ADD, BYTES, 1), "not inside");
        assertRefused(remote.iatomicLong(ADD, -8, 1), "not inside");
        assertRefused(remote.iatomicLong(ADD, 4, 1), "a multiple of its size");
        assertThat(remote.atomicInt(ADD, BYTES - 4, -1)).isZero();
    }

    private static void assertRefused(Request request, String reason) {
        RequestException failure = Party.failureOf(request);
        assertThat(failure.kind()).isEqualTo(RequestException.Kind.ACCESS);
        assertThat(failure).hasMessageContaining("tally").hasMessageContaining(reason);
    }

    private void theOwnerNeedNotBeDriven(Rank rank, RemoteRegion remote) {
        if (rank.rank() == 0) Await.until("the atomic", () -> region.segment().get(JAVA_LONG, 40) == 5);
        if (rank.rank() == 2) remote.atomicLong(ADD, 40, 5);
        rank.barrier();
    }

    private void revocation(Rank rank, RemoteRegion remote) {
        MemorySegment memory = region.segment();
        long atClose = 0;
        if (rank.rank() == 0) {
            while (granted.get() < 10) rank.worker().progress();
            region.close();
            atClose = memory.get(JAVA_LONG, 48);
        } else {
            addUntilRefused(remote);
        }
        rank.barrier();
        if (rank.rank() == 0)
            assertThat(memory.get(JAVA_LONG, 48)).isEqualTo(atClose).isEqualTo(granted.get());
        // The next region gets the same refcount, and rank 0 still holds a lease of the old one.
        RemoteRegion next = share(rank);
        next.atomicLong(ADD, 0, 1);
        next.atomicLong(ADD, 0, 1);
        assertRefused(remote.iatomicLong(ADD, 0, 1), "not registered");
        rank.barrier();
        assertThat(region.segment().get(JAVA_LONG, 0)).isEqualTo(2 * RANKS);
        if (rank.rank() == 0) region.close();
    }

    private void addUntilRefused(RemoteRegion remote) {
        try {
            while (true) {
                remote.atomicLong(ADD, 48, 1);
                granted.incrementAndGet();
            }
        } catch (RequestException refusal) {
            assertThat(refusal.kind()).isEqualTo(RequestException.Kind.ACCESS);
            assertThat(refusal).hasMessageContaining("not registered");
        }
    }

    /** The closing thread was paused for all of its time, or the provider had no room for that long. */
    static void lateRevocation() {
        run(1, "ofi", false, rank -> {
            Transports transports = ((LocalWorker) rank.worker()).transports();
            RdmaAtomics fabric = transports.withAtomics().atomics();
            Rdma.Pin pin = transports.withAtomics().pin(rank.allocate(BYTES), Region.Access.READ_WRITE);
            RdmaAtomics.Exposure exposure = fabric.expose(pin);
            RdmaAtomics.Client client = fabric.loopback(exposure.lease());
            assertThat(exposure.revoke(Duration.ZERO)).isFalse();
            List<Rdma.Ending> endings = new ArrayList<>();
            for (int i = 0; i < ADDS; i++) {
                client.start((_, ending, _) -> endings.add(ending), i, RdmaAtomics.Kind.ADD, 0, Long.BYTES, 1, 0);
                while (endings.size() == i) rank.worker().progress();
            }
            assertThat(endings).endsWith(Rdma.Ending.STOPPED);
            pin.release().run();
        });
    }

    /** As when the owner closes its endpoint to a peer that is in the middle of an atomic. */
    static void closedLink() {
        run(1, "ofi", false, rank -> {
            OfiTransport ofi = (OfiTransport)
                    ((LocalWorker) rank.worker()).transports().open().get("ofi");
            Rdma.Pin pin = ofi.pin(rank.allocate(BYTES), Region.Access.READ_WRITE);
            RdmaAtomics.Exposure exposure = ofi.atomics().expose(pin);
            Peer owner = new SilentSelf();
            ofi.connect(owner, ofi.address());
            RdmaAtomics.Client client = ofi.atomics().reach(owner, exposure.lease());
            List<Rdma.Ending> endings = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                client.start((_, ending, _) -> endings.add(ending), i, RdmaAtomics.Kind.ADD, 0, Long.BYTES, 1, 0);
                if (i == 1) ofi.forget(owner);
                while (endings.size() == i) rank.worker().progress();
            }
            assertThat(exposure.revoke(Duration.ofSeconds(20)))
                    .as("the client has left")
                    .isTrue();
            pin.release().run();
        });
    }

    private static final class SilentSelf implements Peer {
        @Override
        public long id() {
            return 0;
        }

        @Override
        public long localId() {
            return 0;
        }

        @Override
        public boolean isSelf() {
            return true;
        }

        @Override
        public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
            return true;
        }

        @Override
        public int receiveFrom(int header, long word, Source source, int length) {
            return -1;
        }

        @Override
        public void lost(String reason) {}
    }

    /** The test library turns a quarter of all sends away, and the lease must come with the first answer all the same. */
    static void everyFirstAtomicBringsItsLease() {
        AtomicScenes scene = new AtomicScenes();
        run(RANKS, "ofi", false, rank -> {
            for (int round = 0; round < 20; round++) {
                RemoteRegion remote = scene.share(rank);
                if (rank.rank() == 2) remote.atomicLong(ADD, 0, 1);
                rank.barrier();
                scene.theOwnerNeedNotBeDriven(rank, remote);
                if (rank.rank() == 0) scene.region.close();
            }
        });
    }

    static void errorCompletion() {
        AtomicScenes scene = new AtomicScenes();
        run(2, "ofi", false, rank -> {
            RemoteRegion remote = scene.share(rank);
            if (rank.rank() == 0) {
                Party.failureOf(rank.ireceive(1, 1, Party.blank(8, true)));
                assertRefused(remote.iatomicLong(ADD, 0, DOOMED), "fabric could not make the atomic");
                return;
            }
            remote.atomicLong(ADD, 0, 1);
            RequestException failure = Party.failureOf(remote.iatomicLong(ADD, 0, DOOMED));
            assertThat(failure.kind()).isEqualTo(RequestException.Kind.PEER_FAILED);
            assertThat(failure).hasMessageContaining("the fabric failed in an atomic: No route to host");
        });
    }

    /** For a provider that lacks one of the operations. */
    static void leftToTheCpu() {
        AtomicScenes scene = new AtomicScenes();
        long before = madeByFabric();
        run(2, "ofi", false, rank -> {
            RemoteRegion remote = scene.share(rank);
            if (rank.rank() == 1) Scenes.atomics(remote, scene.region.segment());
            rank.barrier();
        });
        assertThat(madeByFabric()).isEqualTo(before);
    }
}
