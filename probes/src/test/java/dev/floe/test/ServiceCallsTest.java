package dev.floe.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Request;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Claims, back pressure and strict workers, under the rules of why. */
class ServiceCallsTest {
    @Test
    void aLoopOfShortClaimsIsSeenAsAWait() {
        assertThatThrownBy(() -> ThreadedJob.of(2)
                        .hangTimeout(Duration.ofSeconds(5))
                        .run(job -> {
                            Duration timeout = Duration.ofMillis(job.rank() == 0 ? 20 : 300);
                            while (job.tryClaim(1 - job.rank(), 7, timeout).isEmpty()) Thread.onSpinWait();
                        }))
                .hasMessageContainingAll("deadlock", "rank 0 polls", "rank 1 polls", "tag 7");
    }

    @Test
    void aStrictRankBelongsToItsOwnThread() {
        Catalog.declareVariables();
        try (Handle _ = Registry.global().override("worker_strict", "true")) {
            assertThatThrownBy(() -> ThreadedJob.of(2).run(job -> {
                        job.barrier();
                        CompletableFuture.runAsync(
                                        () -> job.tryProbe(0, 1),
                                        Thread.ofVirtual().name("other")::start)
                                .join();
                    }))
                    .rootCause()
                    .isInstanceOf(WrongThreadException.class)
                    .hasMessageContaining("thread 'other' has called it");
        }
    }

    @Test
    void aWaitThatRoomInAnEndpointWillEndIsNoDeadlock() {
        MemorySegment nothing = MemorySegment.NULL;
        ThreadedJob.of(3).run(job -> {
            switch (job.rank()) {
                case 0 -> {
                    Request large = job.isend(2, 1, MemorySegment.ofArray(new byte[2 << 20]));
                    var _ = job.endpoint(2)
                            .onWritable()
                            .thenRun(() -> job.isend(1, 2, nothing).whenDone((_, _) -> {}));
                    job.receive(1, 3, nothing);
                    large.await();
                }
                case 1 -> {
                    job.receive(0, 2, nothing);
                    job.send(0, 3, nothing);
                }
                default -> {
                    ClaimedMessage message = job.claim(0, 1);
                    Thread.sleep(1500);
                    assertThat(message.readAllBytes()).hasSize(2 << 20);
                }
            }
        });
    }
}
