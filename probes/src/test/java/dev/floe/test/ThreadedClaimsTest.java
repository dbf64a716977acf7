package dev.floe.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Claims and strict workers, in ranks that are threads. */
class ThreadedClaimsTest {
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
}
