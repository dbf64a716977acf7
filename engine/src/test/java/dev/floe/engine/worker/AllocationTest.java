package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The warm paths make no garbage. */
class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int STEPS = 1000;
    private static final int MAX_ROUNDS = 200;

    /** Repeats a step on all ranks until a whole round of it allocates nothing on any. The JIT needs some rounds. */
    private static void assertNoGarbage(Ranks.Rank rank, Runnable step) {
        long[] bytes = {1};
        for (int round = 0; round < MAX_ROUNDS && bytes[0] > 0; round++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < STEPS; i++) step.run();
            bytes[0] = THREADS.getCurrentThreadAllocatedBytes() - before;
            rank.allreduce(MemorySegment.ofArray(bytes), Reduction.sum(ValueLayout.JAVA_LONG));
        }
        assertThat(bytes[0]).as("bytes allocated in %d steps", STEPS).isZero();
    }

    @ParameterizedTest
    @CsvSource({"shm, 8", "shm, 4096", "shm, 100000", "tcp, 8"})
    void taggedMessages(String transport, int bytes) {
        Ranks.run(2, transport, rank -> {
            MemorySegment out = rank.allocate(bytes);
            MemorySegment in = rank.allocate(bytes);
            int peer = 1 - rank.rank();
            assertNoGarbage(rank, () -> {
                Request receive = rank.ireceive(peer, 1, in);
                rank.isend(peer, 1, out).await();
                receive.await();
                if (peer == 1) rank.send(peer, 2, out);
                else rank.receive(peer, 2, in);
            });
        });
    }

    @Test
    void activeMessages() {
        Ranks.run(2, "shm", rank -> {
            long[] unanswered = {0};
            rank.worker().onMessage(1, _ -> unanswered[0]--);
            MemorySegment data = rank.allocate(8);
            Endpoint peer = rank.endpoint(1 - rank.rank());
            Duration pause = Duration.ofMillis(1);
            rank.barrier();
            assertNoGarbage(rank, () -> {
                unanswered[0]++;
                peer.sendMessage(1, MemorySegment.NULL, data);
                while (unanswered[0] > 0) rank.worker().progress(pause);
            });
        });
    }

    @Test
    void remoteMemory() {
        Ranks.run(1, "shm", rank -> {
            MemorySegment data = rank.allocate(8);
            try (Region region =
                            rank.worker().memory().register("target", rank.allocate(64), Region.Access.READ_WRITE);
                    RemoteRegion remote = rank.endpoint(0).unpack(region.key())) {
                assertNoGarbage(rank, () -> {
                    remote.put(0, data);
                    remote.get(0, data);
                });
            }
        });
    }

    @Test
    void collectives() {
        Ranks.run(2, "shm", rank -> {
            MemorySegment data = rank.allocate(64);
            Reduction sum = Reduction.sum(ValueLayout.JAVA_LONG);
            assertNoGarbage(rank, () -> {
                rank.barrier();
                rank.broadcast(0, data);
                rank.allreduce(data, sum);
            });
        });
    }
}
