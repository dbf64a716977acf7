package dev.floe.test;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.floe.engine.Job;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.state.Table;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.File;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadedJobTest {
    private static final Reduction SUM = Reduction.sum(JAVA_LONG);

    private static MemorySegment word() {
        return MemorySegment.ofArray(new long[1]);
    }

    private static AssertionError failure(ThreadedJob job, ThreadedJob.Program program) {
        AssertionError failure = catchThrowableOfType(AssertionError.class, () -> job.run(program));
        assertThat(failure).isNotNull();
        assertThat(failure.getSuppressed())
                .noneMatch(stack -> stack.getMessage().contains("did not end"));
        return failure;
    }

    private static void receiveFromNext(Job job) {
        job.receive((job.rank() + 1) % job.size(), 7, word());
    }

    @ParameterizedTest
    @CsvSource({"1, false", "7, false", "3, true"})
    void everyRankRunsOnce(int size, boolean threadSafe) {
        AtomicInteger ranks = new AtomicInteger();
        ThreadedJob.of(size).threadSafe(threadSafe).run(job -> {
            assertThat(job.worker().isThreadSafe()).isEqualTo(threadSafe);
            assertThat(job.allreduce(job.rank() + 1L, SUM)).isEqualTo(size * (size + 1L) / 2);
            ranks.addAndGet(1 << job.rank());
        });
        assertThat(ranks).hasValue((1 << size) - 1);
    }

    @Test
    void aDeadlockFailsInTheWordsOfWhy() {
        AssertionError failure = failure(ThreadedJob.of(3), ThreadedJobTest::receiveFromNext);
        assertThat(failure.getMessage())
                .contains("test (3 ranks): deadlock", "in a cycle: 0 -> 1 -> 2 -> 0")
                .containsPattern("rank 2 waits in receive for tag 7 from rank 0, .* at \\S+receiveFromNext")
                .doesNotContain("ThreadSupervisor");
        assertThat(failure.getSuppressed()).hasSize(3);
    }

    @Test
    void aDeadlockIsFoundBesideARankThatHasFinished() {
        assertThat(failure(ThreadedJob.of(3), job -> {
                    if (job.rank() < 2) job.receive(Job.ANY_SOURCE, 7, word());
                }))
                .hasMessageContaining("deadlock: ranks 0-1 wait, and no rank");
    }

    @Test
    void aDeadlockInAwaitAnyIsProved() {
        assertThat(failure(ThreadedJob.of(2), job -> waitForEver(job, "any")))
                .hasMessageContainingAll("(2 ranks): deadlock", "rank 0 waits in awaitAny with 2 requests pending");
    }

    @Test
    void aRankThatComputesIsNoDeadlock() {
        ThreadedJob.of(3).run(job -> {
            if (job.rank() == 0) Thread.sleep(1000);
            job.barrier();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"receive", "probe", "test", "any", "sleep", "large send", "future"})
    void anExceptionKeepsItsStackAndReleasesTheOthers(String wait) {
        IllegalStateException thrown = new IllegalStateException("on purpose");
        AssertionError failure = failure(ThreadedJob.of(3).threadSafe(wait.equals("future")), job -> {
            job.barrier();
            if (job.rank() == 2) {
                job.isend(0, 1, MemorySegment.ofArray(new byte[1 << 20]));
                throw thrown;
            }
            waitForEver(job, wait);
        });
        assertThat(failure).hasMessageStartingWith("rank 2 failed").cause().isSameAs(thrown);
    }

    private static void waitForEver(Job job, String how) throws InterruptedException {
        int peer = 1 - job.rank();
        switch (how) {
            case "receive" -> job.receive(peer, 7, word());
            case "probe" -> {
                while (job.tryProbe(peer, 7).isEmpty()) LockSupport.parkNanos(1_000_000);
            }
            case "test" -> {
                Request request = job.ireceive(peer, 7, word());
                while (!request.test(Duration.ofSeconds(1))) Thread.onSpinWait();
            }
            case "any" -> Request.awaitAny(List.of(job.ireceive(peer, 7, word()), job.ireceive(peer, 8, word())));
            case "sleep" -> new CountDownLatch(1).await();
            case "large send" -> job.send(peer, 7, MemorySegment.ofArray(new byte[1 << 20]));
            default -> job.ireceive(peer, 7, word()).toFuture().join();
        }
    }

    @Test
    void theCauseIsTheRankThatClosedOnItsWayOut() {
        CountDownLatch peerHasFailed = new CountDownLatch(1);
        AssertionError failure = failure(ThreadedJob.of(2), job -> {
            try {
                try (job) {
                    job.barrier();
                    if (job.rank() == 1) throw new IllegalStateException("the real cause");
                    receiveFromNext(job);
                }
            } finally {
                if (job.rank() == 0) peerHasFailed.countDown();
                peerHasFailed.await();
            }
        });
        assertThat(failure).hasMessageContaining("the real cause");
    }

    @Test
    void anAbortFailsTheTestEvenIfItIsCaught() {
        assertThat(failure(ThreadedJob.of(2), job -> {
                    if (job.rank() == 0) receiveFromNext(job);
                    else
                        assertThat(catchThrowableOfType(Error.class, () -> job.abort(3, "no input")))
                                .isNotNull();
                }))
                .hasMessage("rank 1 aborted the job with status 3: no input");
    }

    @Test
    void hangsThatCannotBeProvedEndAtTheTimeoutAlsoSideBySide() throws Exception {
        ThreadedJob pair = ThreadedJob.of(2).hangTimeout(Duration.ofSeconds(1));
        ExecutorService tests = Executors.newCachedThreadPool();
        try {
            List<Future<AssertionError>> hangs = List.of(
                    tests.submit(() -> failure(pair, job -> waitForEver(job, "test"))),
                    tests.submit(() -> failure(pair.threadSafe(true), job -> waitForEver(job, "any"))),
                    tests.submit(() -> failure(pair.threadSafe(true), job -> waitForEver(job, "test"))),
                    tests.submit(() -> failure(pair.threadSafe(true), job -> waitForEver(job, "probe"))),
                    tests.submit(() -> failure(pair.threadSafe(true), job -> waitForEver(job, "receive"))),
                    tests.submit(() -> failure(pair.threadSafe(true), job -> waitForEver(job, "future"))));
            for (int i = 0; i < 5; i++) ThreadedJob.of(2).run(Job::barrier);
            for (Future<AssertionError> hang : hangs)
                assertThat(hang.get())
                        .hasMessageContainingAll("no message has moved for 1", "(2 ranks): waiting", "tag ");
        } finally {
            tests.shutdownNow();
        }
    }

    @Test
    void anInterruptEndsTheJobAndSaysWhatItDid() {
        Thread test = Thread.currentThread();
        AssertionError failure = failure(ThreadedJob.of(1), job -> {
            test.interrupt();
            waitForEver(job, "sleep");
        });
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).hasMessageContainingAll("interrupted", "test (1 rank)");
    }

    @Test
    void whyNamesTheNonBlockingCollectiveThatARankHasNotStarted() {
        assertThat(failure(ThreadedJob.of(2), job -> {
                    if (job.rank() == 1) receiveFromNext(job);
                    Request barrier = job.ibarrier();
                    job.ibroadcast(0, word()).await();
                    barrier.await();
                }))
                .hasMessageContainingAll(
                        "in a cycle: 0 -> 1 -> 0",
                        "rank 0 waits in await for rank 1 in barrier",
                        "rank 1 has not come to barrier, collective 1 of the job");
    }

    @Test
    void whyFindsAMismatchBehindLaterCollectives() {
        assertThat(failure(ThreadedJob.of(2), job -> {
                    Request first = job.rank() == 0 ? job.ibarrier() : job.iallreduce(word(), word(), SUM);
                    job.barrier();
                    first.await();
                }))
                .hasMessageContainingAll(
                        "deadlock", "disagree on collective 1", "rank 0 called barrier", "rank 1 called allreduce");
    }

    /** Rank 1 waits for a step that rank 0 can take only after rank 2 has come, while rank 0 waits for rank 1. */
    @Test
    void aCollectiveThatWillGoOnDuringAnotherWaitIsNoDeadlock() {
        String report = failure(ThreadedJob.of(3).hangTimeout(Duration.ofMillis(1500)), job -> {
                    if (job.rank() == 2) waitForEver(job, "sleep");
                    Request sum = job.iallreduce(word(), word(), SUM);
                    if (job.rank() == 0) receiveFromNext(job);
                    sum.await();
                })
                .getMessage();
        assertThat(report).contains("rank 2 has not come to allreduce").doesNotContain("deadlock");
    }

    @Test
    void wrongSettingsAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> ThreadedJob.of(0));
        assertThatIllegalArgumentException().isThrownBy(() -> ThreadedJob.of(1).hangTimeout(Duration.ZERO));
        assertThat(failure(ThreadedJob.of(1), job -> job.abort(0, "lost?")))
                .hasMessageContainingAll("1 to 255", "lost?");
    }

    @Test
    void theProcessIsLeftAsItWas() {
        Child.Result result = Child.run(Map.of(), Child.java(Guest.class));
        assertThat(result.status()).as(result.err()).isZero();
    }

    /** In a JVM of its own, where no other test has installed or opened anything. */
    static final class Guest {
        static void main() {
            runGoodAndBad();
            int descriptors = descriptors();
            for (int i = 0; i < 3; i++) runGoodAndBad();
            Await.until("the descriptors are closed", () -> descriptors() <= descriptors);
            assertThat(Thread.getDefaultUncaughtExceptionHandler()).isNull();
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().matches("rank-.*|floe-worker.*"));
            assertThat(Table.rowsOf(WorkerSchema.TABLE))
                    .hasSizeLessThanOrEqualTo(3)
                    .allMatch(row -> row.number(WorkerSchema.OPEN) == 0 && row.number(WorkerSchema.JOB) == 0);
        }

        private static void runGoodAndBad() {
            ThreadedJob.of(3).run(Job::barrier);
            failure(ThreadedJob.of(3).threadSafe(true), job -> {
                job.barrier();
                if (job.rank() == 0) throw new IllegalStateException();
                job.barrier();
            });
        }

        private static int descriptors() {
            return new File("/proc/self/fd").list().length;
        }
    }
}
