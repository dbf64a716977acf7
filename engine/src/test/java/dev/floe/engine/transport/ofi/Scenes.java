package dev.floe.engine.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.state.Counter;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import dev.floe.testing.Ranks.Rank;
import dev.floe.testing.contract.Contract;
import dev.floe.testing.contract.Party;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Runs the named scenes on {@code ofi}. A JVM holds one libfabric for good, so each gets a process. */
final class Scenes {
    private static final int REGION_BYTES = 9 << 20;

    private Scenes() {}

    public static void main(String[] scenes) {
        List<Long> handlers = signalHandlers();
        for (String scene : scenes) {
            switch (scene) {
                case "contract" -> Ranks.run(2, "ofi", Scenes::contract);
                case "threads" -> Ranks.run(3, Map.of("transport", "ofi"), true, Scenes::contract);
                case "memory" -> memory();
                case "error" -> Ranks.run(2, "ofi", Scenes::errorCompletion);
                case "lost" -> {
                    CountDownLatch ready = new CountDownLatch(2);
                    Ranks.run(
                            2,
                            Map.of("transport", "ofi", "worker_close_timeout", "1s"),
                            false,
                            rank -> lostFrame(rank, ready));
                }
                case "fallback" ->
                    Ranks.run(
                            2,
                            Map.of("transport", "ofi", "transport_ofi_connect_timeout", "200ms"),
                            false,
                            Scenes::fallBack);
                case "cards" -> {
                    Ranks.run(4, "ofi", rank -> useCard(rank, "cxi0", "cxi3", "cxi3", "cxi0"));
                    Ranks.run(
                            2,
                            Map.of("transport", "ofi", "transport_ofi_domain", "cxi3, cxi0"),
                            false,
                            rank -> useCard(rank, "cxi3", "cxi0"));
                }
                case "absent" -> {
                    absentReceiver();
                    absentSender();
                }
                case "atomics" -> AtomicScenes.run("ofi", false);
                case "atomics-threads" -> AtomicScenes.run("ofi", true);
                case "atomics-shm" -> AtomicScenes.run("self,shm,ofi", false);
                case "atomics-gates" -> {
                    AtomicScenes.everyFirstAtomicBringsItsLease();
                    AtomicScenes.lateRevocation();
                    AtomicScenes.closedLink();
                }
                case "atomics-error" -> AtomicScenes.errorCompletion();
                case "atomics-cpu" -> AtomicScenes.leftToTheCpu();
                default -> throw new IllegalArgumentException(scene);
            }
            System.out.println(scene + " passed");
        }
        assertThat(signalHandlers()).isEqualTo(handlers);
        System.out.println("moved by RMA: " + Counter.named("ofi_rma_bytes", "").value());
    }

    private static List<Long> signalHandlers() {
        MemorySegment action = Arena.global().allocate(152, 8);
        // SIGINT, SIGILL, SIGBUS, SIGFPE, SIGSEGV and SIGTERM.
        return IntStream.of(2, 4, 7, 8, 11, 15)
                .mapToObj(signal -> {
                    CFunction.libc("sigaction").callInt(signal, 0, action.address());
                    return action.get(JAVA_LONG, 0);
                })
                .toList();
    }

    private static void contract(Rank rank) {
        Party party = new Party(rank, rank.worker());
        Contract.runAll(party);
        assertThat(party.toNext().transport()).isEqualTo("ofi");
        if (rank.rank() == 0)
            System.out.println(
                    ((LocalWorker) rank.worker()).transports().open().get("ofi").devices());
    }

    private static void useCard(Rank rank, String... cardOfRank) {
        assertThat(((LocalWorker) rank.worker())
                        .transports()
                        .open()
                        .get("ofi")
                        .devices()
                        .getFirst()
                        .name())
                .isEqualTo(cardOfRank[rank.rank()]);
        rank.barrier();
    }

    private static void memory() {
        Region[] shared = new Region[1];
        Ranks.run(2, "ofi", rank -> {
            if (rank.rank() == 0)
                shared[0] =
                        rank.worker().memory().register("grid", rank.allocate(REGION_BYTES), Region.Access.READ_WRITE);
            rank.barrier();
            if (rank.rank() == 1) {
                RemoteRegion remote = rank.endpoint(0).unpack(shared[0].key());
                putAndGet(rank, remote, shared[0].segment());
                atomics(remote, shared[0].segment());
                revocation(rank, remote, shared[0]);
            }
            rank.barrier();
        });
    }

    private static void putAndGet(Rank rank, RemoteRegion remote, MemorySegment region) {
        MemorySegment model = Party.blank(REGION_BYTES, true);
        MemorySegment buffer = rank.allocate(REGION_BYTES);
        for (int size : new int[] {REGION_BYTES - 5, 0, 1, 65_535, 65_536, 1_000_003}) {
            for (boolean onHeap : new boolean[] {false, true}) {
                if (onHeap && size > 1 << 20) continue;
                MemorySegment local = onHeap ? Party.blank(size, true) : buffer.asSlice(3, size);
                long seed = onHeap ? size : -size;
                remote.put(5, local.copyFrom(Party.pattern(seed, size, true)));
                model.asSlice(5).copyFrom(local);
                assertThat(region.mismatch(model)).as("put of %d", size).isEqualTo(-1);
                remote.get(5, local.fill((byte) 0));
                Party.assertPattern(local, seed);
            }
        }
    }

    static void atomics(RemoteRegion remote, MemorySegment region) {
        region.asSlice(0, 24).fill((byte) 0);
        assertThat(remote.atomicLong(RemoteRegion.Atomic.ADD, 8, 12)).isZero();
        assertThat(remote.atomicLong(RemoteRegion.Atomic.AND, 8, 6)).isEqualTo(12);
        assertThat(remote.atomicLong(RemoteRegion.Atomic.OR, 8, 5)).isEqualTo(4);
        assertThat(remote.atomicLong(RemoteRegion.Atomic.XOR, 8, 3)).isEqualTo(5);
        assertThat(remote.atomicInt(RemoteRegion.Atomic.SWAP, 8, -1)).isEqualTo(6);
        assertThat(remote.compareAndSwapInt(8, 0, 1)).isEqualTo(-1);
        assertThat(remote.compareAndSwapLong(8, 0xffff_ffffL, 7)).isEqualTo(0xffff_ffffL);
        assertThat(region.asSlice(0, 24).toArray(JAVA_LONG)).containsExactly(0, 7, 0);
    }

    private static void revocation(Rank rank, RemoteRegion remote, Region region) throws InterruptedException {
        MemorySegment ones = rank.allocate(REGION_BYTES).fill((byte) 1);
        region.segment().fill((byte) 0);
        Request put = remote.iput(0, ones);
        while (region.segment().get(JAVA_LONG, 0) == 0) put.test();
        Thread closer = Thread.ofPlatform().start(() -> {
            region.close();
            region.segment().fill((byte) 2);
        });
        while (!put.test() || closer.isAlive()) rank.worker().progress();
        closer.join();
        try {
            put.await();
        } catch (RequestException cutShort) {
            assertThat(cutShort.kind()).isEqualTo(RequestException.Kind.ACCESS);
        }
        assertThat(Party.failureOf(remote.iput(0, ones))).hasMessageContaining("not registered");
        assertThat(Party.failureOf(remote.iget(0, ones))).hasMessageContaining("not registered");
        assertThat(Party.failureOf(remote.iatomicLong(RemoteRegion.Atomic.ADD, 0, 1)))
                .hasMessageContaining("not registered");
        assertThat(region.segment().mismatch(ones.fill((byte) 2)))
                .as("a write after the close")
                .isEqualTo(-1);
    }

    // More messages than there are receive buffers, to a rank that has never called the engine.
    private static void absentReceiver() {
        AtomicBoolean closed = new AtomicBoolean();
        Ranks.run(2, "ofi", rank -> {
            MemorySegment word = Party.word(0);
            if (rank.rank() == 1) Await.until("the sender has closed", closed::get);
            for (int i = 0; i < 300; i++) {
                if (rank.rank() == 0) {
                    rank.send(1, 1, Party.word(i));
                } else {
                    rank.receive(0, 1, word);
                    assertThat(Party.numberIn(word)).isEqualTo(i);
                }
            }
            rank.worker().close(Await.DEADLINE);
            closed.set(true);
        });
    }

    // The sender finds the completion of its send and the receiver's goodbye in the same poll.
    private static void absentSender() {
        AtomicBoolean closed = new AtomicBoolean();
        Ranks.run(2, "ofi", rank -> {
            rank.barrier();
            if (rank.rank() == 0) {
                Request send = rank.isend(1, 1, Party.word(1));
                Await.until("the receiver has closed", closed::get);
                Thread.sleep(60);
                send.await();
            } else {
                rank.receive(0, 1, Party.word(0));
                rank.worker().close(Await.DEADLINE);
                closed.set(true);
            }
        });
    }

    private static void errorCompletion(Rank rank) {
        rank.barrier();
        Request request = rank.rank() == 0
                ? rank.isend(1, 1, Party.blank(777, true))
                : rank.ireceive(0, 1, Party.blank(777, true));
        RequestException failure = Party.failureOf(request);
        assertThat(failure.kind()).isEqualTo(RequestException.Kind.PEER_FAILED);
        if (rank.rank() == 0)
            assertThat(failure)
                    .hasMessageContaining("the fabric failed in a send: No route to host (the provider's code 12)");
    }

    private static void lostFrame(Rank rank, CountDownLatch ready) {
        rank.barrier();
        // The fault strikes both ranks at once, so neither may still be in the barrier.
        ready.countDown();
        while (ready.getCount() > 0) rank.worker().progress();
        if (rank.rank() == 0) {
            rank.isend(1, 1, Party.blank(777, true)).whenDone((_, _) -> {});
            rank.isend(1, 1, Party.word(0)).whenDone((_, _) -> {});
        }
        System.out.println(Party.failureOf(rank.ireceive(1 - rank.rank(), 2, Party.word(0)))
                .getMessage());
    }

    private static void fallBack(Rank rank) {
        MemorySegment data = rank.allocate(1 << 20).copyFrom(Party.pattern(3, 1 << 20, true));
        try (Region region = rank.worker().memory().register(rank.allocate(data.byteSize()))) {
            int other = 1 - rank.rank();
            byte[] key = new byte[Region.MAX_KEY_BYTES];
            rank.send(other, 1, MemorySegment.ofArray(region.key()));
            rank.receive(other, 1, MemorySegment.ofArray(key));
            rank.endpoint(other).unpack(key).put(0, data);
            rank.barrier();
            Party.assertPattern(region.segment(), 3);
        }
    }
}
