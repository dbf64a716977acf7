package dev.floe.engine.worker;

import static dev.floe.testing.contract.Party.blank;
import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.variable.Registry;
import dev.floe.testing.Await;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers without a job. */
class ConnectionTest {
    private static final byte[] SECRET = "a secret of the test's own".getBytes(StandardCharsets.UTF_8);
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final CloseStack resources = new CloseStack();
    private final BlockingQueue<Endpoint> accepted = new LinkedBlockingQueue<>();

    @AfterEach
    void closeAll() {
        resources.close();
    }

    private Worker open(boolean threadSafe) {
        return resources.push(Catalog.openWorker(threadSafe));
    }

    private void select(String transport) {
        Catalog.declareVariables();
        resources.push(Registry.global().override("transport", transport));
    }

    private InetSocketAddress serve(Worker server) {
        return server.listen(ANY_PORT, SECRET, caller -> accepted.add(caller.accept()))
                .address();
    }

    @ParameterizedTest
    @CsvSource({"'',shm", "tcp,tcp", "shm,shm"})
    void twoWorkersTalkAndOneCloses(String selection, String transport) throws Exception {
        select(selection);
        Worker server = open(true);
        Endpoint toServer = open(false).connect(serve(server), SECRET, Await.DEADLINE);
        toServer.send(1, word(5));
        MemorySegment buffer = word(0);
        Status status = server.receive(1, buffer);
        Endpoint toClient = accepted.take();
        assertThat(status.source()).isEqualTo(toClient.id());
        toClient.send(2, word(numberIn(buffer) + 1));
        toServer.receive(2, buffer);
        assertThat(numberIn(buffer)).isEqualTo(6);
        assertThat(List.of(toServer.transport(), toClient.transport())).containsOnly(transport);

        Request pending = toClient.ireceive(3, word(0));
        toServer.stream().write(word(7));
        toServer.close();
        assertThat(failureOf(pending).kind()).isEqualTo(RequestException.Kind.PEER_CLOSED);
        assertThat(toClient.stream().read(buffer)).isEqualTo(8);
        assertThat(toClient.stream().read(buffer)).isEqualTo(-1);
        assertThat(failureOf(toServer.isend(1, buffer)).kind()).isEqualTo(RequestException.Kind.CLOSED);
    }

    @Test
    void aServerMaySendFromItsHandler() {
        InetSocketAddress address = open(true)
                .listen(
                        ANY_PORT,
                        SECRET,
                        caller -> caller.accept().isend(1, word(9)).whenDone((_, _) -> {}))
                .address();
        MemorySegment buffer = word(0);
        open(false).connect(address, SECRET, Await.DEADLINE).receive(1, buffer);
        assertThat(numberIn(buffer)).isEqualTo(9);
    }

    @Test
    void refusalsNameTheirCause() {
        Worker client = open(false);
        Listener busy = open(true).listen(ANY_PORT, SECRET, caller -> caller.reject("too busy"));
        assertRefused(client, busy.address(), SECRET, RequestException.Kind.REJECTED, "too busy");
        assertRefused(client, busy.address(), new byte[] {1}, RequestException.Kind.REJECTED, "another secret");
        busy.close();
        assertRefused(client, busy.address(), SECRET, RequestException.Kind.PEER_FAILED, "refused");

        InetSocketAddress undriven = serve(open(false));
        assertThatThrownBy(() -> client.connect(undriven, SECRET, Duration.ofMillis(200)))
                .isInstanceOfSatisfying(
                        RequestException.class, e -> assertThat(e.kind()).isEqualTo(RequestException.Kind.TIMEOUT));
    }

    private static void assertRefused(
            Worker client, InetSocketAddress address, byte[] secret, RequestException.Kind kind, String text) {
        RequestException refusal =
                catchThrowableOfType(RequestException.class, () -> client.connect(address, secret, Await.DEADLINE));
        assertThat(refusal).hasMessageContaining(text).hasMessageContaining(":" + address.getPort());
        assertThat(refusal.kind()).isEqualTo(kind);
    }

    @Test
    void silentAndBabblingStrangersHoldNobodyUpAndReachNoHandler() throws Exception {
        InetSocketAddress address = serve(open(true));
        try (Socket _ = new Socket(address.getAddress(), address.getPort());
                Socket babbler = new Socket(address.getAddress(), address.getPort())) {
            babbler.getOutputStream().write("GET / HT".getBytes(StandardCharsets.US_ASCII));
            assertThat(babbler.getInputStream().readAllBytes()).hasSize(24);
            assertThat(accepted).isEmpty();
            assertThat(open(false).connect(address, SECRET, Await.DEADLINE).isOpen())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void virtualThreadsBlockOnOneWorker(String transport) throws Exception {
        select(transport);
        Worker server = open(true);
        server.onMessage(
                1,
                message -> message.replyEndpoint()
                        .isend(numberIn(message.header()), word(-numberIn(message.header())))
                        .whenDone((_, _) -> {}));
        Endpoint endpoint = open(true).connect(serve(server), SECRET, Await.DEADLINE);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Long>> answers = IntStream.range(0, 500)
                    .mapToObj(i -> threads.submit(() -> {
                        MemorySegment answer = word(0);
                        endpoint.sendMessage(1, word(i), MemorySegment.NULL);
                        endpoint.receive(i, answer);
                        return numberIn(answer);
                    }))
                    .toList();
            for (int i = 0; i < answers.size(); i++)
                assertThat(answers.get(i).get()).isEqualTo(-i);
        }
        try (Arena confined = Arena.ofConfined()) {
            assertThatThrownBy(() -> endpoint.send(1, confined.allocate(8))).hasMessageContaining("confined arena");
        }
    }

    @Test
    void closeHasADeadlineAndEndsOtherThreadsWaits() {
        Worker client = open(true);
        Endpoint endpoint = client.connect(serve(open(true)), SECRET, Await.DEADLINE);
        CompletableFuture<Status> send =
                endpoint.isend(4, blank(1 << 20, false)).toFuture();
        CompletableFuture<Status> receive = CompletableFuture.supplyAsync(() -> endpoint.receive(5, word(0)));
        assertThatThrownBy(() -> client.close(Duration.ofMillis(50))).hasMessageContaining("with tag 4 of 1 MiB");
        assertThatThrownBy(send::join).hasMessageContaining("closed");
        assertThatThrownBy(receive::join).hasMessageContaining("closed");
        client.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void endedConnectionsLeaveNoDescriptors(String transport) {
        select(transport);
        InetSocketAddress address = serve(open(true));
        Worker client = open(true);
        client.connect(address, SECRET, Await.DEADLINE).send(1, word(1));
        long before = sockets();
        for (int i = 0; i < 80; i++)
            client.connect(address, SECRET, Await.DEADLINE).close();
        Await.until("the sockets are closed", () -> sockets() <= before + 4);
    }

    @Test
    void sendsThatALaterOneFlushedSucceedThoughThePeerHasClosed() throws Exception {
        select("tcp");
        Worker server = open(true);
        Endpoint endpoint = open(false).connect(serve(server), SECRET, Await.DEADLINE);
        endpoint.send(1, word(0));
        List<Request> sends =
                IntStream.range(0, 8).mapToObj(i -> endpoint.isend(1, word(i))).toList();
        endpoint.send(1, word(0));
        for (int i = 0; i < 10; i++) server.receive(1, word(0));
        accepted.take().close();
        assertThat(sends).allSatisfy(Request::await);
    }

    @Test
    void aStreamThatWasCutShortDoesNotEndWell() throws Exception {
        Endpoint endpoint = open(true).connect(serve(open(true)), SECRET, Await.DEADLINE);
        endpoint.stream().iwrite(blank(4 << 20, false)).whenDone((_, _) -> {});
        assertThatThrownBy(() -> endpoint.close(Duration.ofMillis(200))).hasMessageContaining("stream write");
        ByteStream reader = accepted.take().stream();
        assertThatThrownBy(() -> reader.readFully(blank(4 << 20, false))).hasMessageContaining("cut short");
    }

    private static long sockets() {
        return Path.of("/proc/self/fd").toFile().list().length;
    }
}
