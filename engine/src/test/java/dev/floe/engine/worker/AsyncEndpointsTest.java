package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.testing.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a service needs of its worker without ever blocking. */
class AsyncEndpointsTest {
    private static final byte[] SECRET = "a secret of the test's own".getBytes(StandardCharsets.UTF_8);
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private static <T> T driven(Worker worker, CompletableFuture<T> future) {
        Await.until("the future is done", () -> worker.progress(Duration.ofMillis(1)) >= 0 && future.isDone());
        return future.join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConnectionIsMadeListedAndSeenToClose(boolean threadSafe) {
        CompletableFuture<Endpoint> accepted = new CompletableFuture<>();
        try (Worker server = Catalog.openWorker(true);
                Worker client = Catalog.openWorker(threadSafe)) {
            InetSocketAddress address = server.listen(ANY_PORT, SECRET, caller -> accepted.complete(caller.accept()))
                    .address();
            Endpoint toServer = driven(client, client.connectAsync(address, SECRET, Await.DEADLINE));
            Endpoint toClient = accepted.join();
            assertThat(toServer.remoteAddress()).contains(address);
            assertThat(toClient.remoteAddress().orElseThrow().getAddress().isLoopbackAddress())
                    .isTrue();
            assertThat(client.endpoint(0).remoteAddress()).isEmpty();
            assertThat(client.endpoints()).containsExactly(toServer);
            assertThat(server.endpoints()).containsExactly(toClient);

            toServer.onClose().cancel(false);
            CompletableFuture<RequestException> there = toServer.onClose();
            CompletableFuture<RequestException> here = toClient.onClose();
            toClient.close();
            assertThat(driven(client, there).kind()).isEqualTo(Kind.PEER_CLOSED);
            assertThat(here.join().kind()).isEqualTo(Kind.CLOSED);
            assertThat(toServer.onClose()).isCompleted();
            assertThat(client.endpoints()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallThatGetsNoAnswerTimesOutOrEndsWithItsWorker(boolean threadSafe) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            InetSocketAddress address = (InetSocketAddress) silent.getLocalSocketAddress();
            CompletableFuture<Endpoint> endless;
            try (Worker client = Catalog.openWorker(threadSafe)) {
                endless = client.connectAsync(address, SECRET, Await.DEADLINE);
                assertThat(client.connectAsync(address, SECRET, Await.DEADLINE).cancel(false))
                        .isTrue();
                assertThatThrownBy(() -> driven(client, client.connectAsync(address, SECRET, Duration.ofMillis(50))))
                        .cause()
                        .isInstanceOfSatisfying(
                                RequestException.class,
                                e -> assertThat(e.kind()).isEqualTo(Kind.TIMEOUT));
                assertThat(client.endpoints()).isEmpty();
            }
            assertThat(endless.exceptionNow()).hasMessageContaining("its worker was closed");
            // It would wait for ever on a socket that was left open.
            silent.setSoTimeout(1000);
            try (Socket first = silent.accept()) {
                first.setSoTimeout((int) Await.DEADLINE.toMillis());
                first.getInputStream().readAllBytes();
            }
        }
    }

    @Test
    void aWorkersCloseIsToldToThoseWhoWatchItsEndpoints() {
        try (Worker server = Catalog.openWorker(true)) {
            InetSocketAddress address =
                    server.listen(ANY_PORT, SECRET, Listener.Caller::accept).address();
            CompletableFuture<RequestException> closed;
            try (Worker client = Catalog.openWorker(false)) {
                closed = client.connect(address, SECRET, Await.DEADLINE).onClose();
            }
            assertThat(closed.resultNow().kind()).isEqualTo(Kind.CLOSED);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWakeUpEndsTheCurrentOrTheNextWait(boolean threadSafe) {
        Duration forever = Duration.ofDays(1);
        try (Worker worker = Catalog.openWorker(threadSafe)) {
            worker.wakeUp();
            worker.progress();
            worker.progress(forever);
            AtomicBoolean rung = new AtomicBoolean();
            CompletableFuture<Void> woken = CompletableFuture.runAsync(
                    () -> {
                        rung.set(true);
                        worker.wakeUp();
                    },
                    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
            worker.progress(forever);
            assertThat(rung).as("the first wake-up was used up").isTrue();
            woken.join();
        }
    }
}
