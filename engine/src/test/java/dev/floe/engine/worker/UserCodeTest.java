package dev.floe.engine.worker;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.memory.cache.Pages;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Libc;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Party;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** User code that throws, blocks or keeps what it was shown. */
class UserCodeTest {
    /** Where the user's code runs. */
    enum Place {
        CALLBACK,
        MESSAGE_HANDLER,
        LISTENER_HANDLER
    }

    private record Throwing(long size) implements Payload {
        @Override
        public boolean isReadOnly() {
            return false;
        }

        @Override
        public void pack(long position, MemorySegment target, long targetOffset, long length) {
            throw new StackOverflowError("in pack");
        }

        @Override
        public void unpack(long position, MemorySegment source, long sourceOffset, long length) {
            throw new AssertionError("in unpack");
        }
    }

    @ParameterizedTest
    @CsvSource({"8, off", "1000000, off", "1000000, canary"})
    void anErrorInAPayloadFailsOnlyItsRequest(int size, String guard) {
        Ranks.run(1, Map.of("memory_guard", guard), true, rank -> {
            Request receive = rank.ireceive(0, 1, new Throwing(size));
            rank.send(0, 1, blank(size, true));
            assertThat(failureOf(receive)).hasMessageContaining("in unpack");

            Request wanted = rank.ireceive(0, 2, blank(size, true));
            RequestException failure = failureOf(rank.isend(0, 2, new Throwing(size)));
            assertThat(failure).hasMessageContaining("in pack");
            assertThat(failure.kind()).isEqualTo(RequestException.Kind.BUFFER);
            wanted.cancel();
            assertThat(failureOf(wanted).kind()).isEqualTo(RequestException.Kind.CANCELLED);
        });
    }

    @ParameterizedTest
    @EnumSource
    void userCodeMayWaitForAThreadThatStartsARequest(Place place) throws Exception {
        CountDownLatch entered = new CountDownLatch(1);
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        CompletableFuture<Boolean> sawTheStart = new CompletableFuture<>();
        Runnable userCode = () -> {
            entered.countDown();
            sawTheStart.complete(
                    started.completeOnTimeout(false, 5, TimeUnit.SECONDS).join());
        };
        try (Worker worker = Catalog.openWorker(true);
                Worker client = Catalog.openWorker(true)) {
            Endpoint self = worker.endpoint(0);
            switch (place) {
                case CALLBACK -> {
                    self.ireceive(1, word(0)).whenDone((_, _) -> userCode.run());
                    self.send(1, word(0));
                }
                case MESSAGE_HANDLER -> {
                    worker.onMessage(1, _ -> userCode.run());
                    self.sendMessage(1, MemorySegment.NULL, MemorySegment.NULL);
                }
                case LISTENER_HANDLER -> {
                    byte[] secret = {1};
                    Listener listener = worker.listen(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), secret, caller -> {
                                caller.accept();
                                userCode.run();
                            });
                    client.connect(listener.address(), secret, Await.DEADLINE);
                    listener.close();
                }
            }
            entered.await();
            Request send = self.isend(2, word(7));
            Request receive = self.ireceive(2, word(0));
            assertThat(receive.test(Duration.ofMillis(1)))
                    .as("done while the worker stands still")
                    .isFalse();
            started.complete(true);
            assertThat(sawTheStart.get()).isTrue();
            send.await();
            receive.await();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aForwardedMessageKeepsItsBytesWhileItsSendIsPending(boolean scattered) {
        Ranks.run(1, "self", rank -> {
            int count = 100;
            int length = 8000;
            List<Request> sends = new ArrayList<>();
            rank.worker()
                    .onMessage(
                            1,
                            message -> sends.add(
                                    scattered
                                            ? rank.issend(
                                                    0, 2, Payload.of(List.of(message.header(), message.payload())))
                                            : rank.issend(0, 2, message.payload())));
            for (int i = 0; i < count; i++) rank.endpoint(0).sendMessage(1, word(i), pattern(i, length, true));
            new Party(rank, rank.worker()).driveUntil(() -> sends.size() == count);
            MemorySegment buffer = blank(Long.BYTES + length, false);
            for (int i = 0; i < count; i++) {
                rank.receive(0, 2, buffer);
                if (scattered) assertThat(numberIn(buffer)).isEqualTo(i);
                assertPattern(buffer.asSlice(scattered ? Long.BYTES : 0, length), i);
            }
            sends.forEach(Request::await);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"tag send", "tag receive", "active-message send", "stream send", "put"})
    void aLeakedRequestThatWasDoneAtOnceIsReported(String kind) {
        assertThatThrownBy(() -> Ranks.run(1, Map.of("memory_leaks", "strict"), false, rank -> {
                    Endpoint self = rank.endpoint(0);
                    for (int i = 0; i < 4; i++) self.send(1, word(0));
                    for (int i = 0; i < 3; i++) self.receive(1, word(0));
                    rank.worker().onMessage(1, _ -> {});
                    try (Region region = rank.worker().memory().register(rank.allocate(8))) {
                        switch (kind) {
                            case "tag send" -> self.isend(1, word(0));
                            case "tag receive" -> self.ireceive(1, word(0));
                            case "active-message send" -> self.isendMessage(1, MemorySegment.NULL, word(0));
                            case "stream send" -> self.stream().iwrite(word(0));
                            default -> self.unpack(region.key()).iput(0, word(0));
                        }
                    }
                }))
                .hasMessageContainingAll("1 leak", kind + " request");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aMessageThatIsForwardedThroughAnotherWorkerKeepsItsBytesToo(boolean byItsHandler) {
        try (Worker front = Catalog.openWorker(false);
                Worker back = Catalog.openWorker(false)) {
            List<Request> sends = new ArrayList<>();
            front.onMessage(1, message -> {
                MemorySegment payload = message.payload();
                Runnable forward = () -> sends.add(back.endpoint(0).issend(2, payload));
                back.onMessage(1, _ -> {
                    if (byItsHandler) forward.run();
                });
                back.endpoint(0).sendMessage(1, MemorySegment.NULL, MemorySegment.NULL);
                while (back.progress() > 0) Thread.onSpinWait();
                if (!byItsHandler) forward.run();
            });
            for (int i = 0; i < 3; i++) front.endpoint(0).sendMessage(1, MemorySegment.NULL, word(i));
            while (sends.size() < 3) front.progress();
            MemorySegment buffer = word(0);
            for (int i = 0; i < 3; i++) {
                back.receive(2, buffer);
                assertThat(numberIn(buffer)).isEqualTo(i);
            }
            sends.forEach(Request::await);
        }
    }

    @Test
    void aMemoryListenerHoldsNoLockAndMayThrowAnything() {
        Ranks.run(1, Map.of(), true, rank -> {
            Runnable blocking = PayloadsTest.needingTheLock(rank.endpoint(0));
            BlockingQueue<String> heard = new LinkedBlockingQueue<>();
            try (Memory.Subscription _ = rank.worker().memory().listen(event -> {
                blocking.run();
                heard.add(event.name());
                throw new StackOverflowError("in a listener");
            })) {
                rank.send(0, 1, pattern(1, 1000, true));
                // One comes of this thread's call, and one of the worker's own poll.
                assertThat(List.of(heard.take(), heard.take()))
                        .containsExactlyInAnyOrder("self ring", "pool unexpected-1k");
                MemorySegment buffer = blank(1000, true);
                rank.receive(0, 1, buffer);
                assertPattern(buffer, 1);
            }
        });
    }

    @Test
    void anArrayOfAnotherTypeIsNotReduced() {
        Ranks.run(2, "shm", rank -> {
            MemorySegment ints = MemorySegment.ofArray(new int[] {1, 2});
            Reduction doubles = Reduction.sum(ValueLayout.JAVA_DOUBLE);
            assertThatThrownBy(() -> rank.allreduce(ints, doubles)).hasMessageContaining("array of ints");
            assertThatThrownBy(() -> rank.allreduce(word(0), ints, doubles)).hasMessageContaining("array of ints");
            assertThatThrownBy(() -> rank.allreduce(ints.asReadOnly(), word(0), doubles))
                    .hasMessageContaining("4-byte elements");
            rank.allreduce(MemorySegment.ofArray(new byte[16]).asSlice(8).asReadOnly(), word(0), doubles);
            rank.allreduce(MemorySegment.ofArray(new double[2]).asSlice(8).asReadOnly(), word(0), doubles);
            rank.allreduce(MemorySegment.ofArray(new byte[8]), doubles);
            rank.allreduce(ints, Reduction.sum(ValueLayout.JAVA_INT));
            assertThat(ints.toArray(ValueLayout.JAVA_INT)).containsExactly(2, 4);
        });
    }

    @Test
    void aPutFromMemoryThatWasReportedUnmappedFails() {
        Ranks.run(1, "self", rank -> {
            Memory memory = rank.worker().memory();
            int readWrite = 3;
            int privateAnonymous = 0x22;
            long address = Libc.MMAP.callLong(0, Pages.BYTES, readWrite, privateAnonymous, -1, 0);
            MemorySegment page = MemorySegment.ofAddress(address).reinterpret(Pages.BYTES);
            try (Region region = memory.register(rank.allocate(Pages.BYTES))) {
                RemoteRegion remote = rank.endpoint(0).unpack(region.key());
                remote.put(0, page);
                remote.get(0, page);
                memory.reportUnmap(page);
                // Unlike an unmapped one, this address cannot be given to another thread meanwhile.
                CFunction.libc("mprotect").callInt(address, Pages.BYTES, 0);
                assertThat(failureOf(remote.iput(0, page))).hasMessageContaining("not readable");
                assertThat(failureOf(remote.iget(0, page))).hasMessageContaining("not writable");
            } finally {
                Libc.MUNMAP.callInt(address, Pages.BYTES);
            }
        });
    }
}
