package dev.floe.engine.worker;

import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.numberIn;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ByteStream;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.os.Clock;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Clients that come and go, beside a job or without one. */
class ClientsTest {
    private static final byte[] SECRET = {1, 2, 3};
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private static InetSocketAddress listen(Worker server) {
        return server.listen(ANY_PORT, SECRET, Listener.Caller::accept).address();
    }

    private static void visit(InetSocketAddress server, long tag, long number) {
        try (Worker client = Catalog.openWorker(false)) {
            client.connect(server, SECRET, Await.DEADLINE).send(tag, word(number));
        }
    }

    // Three ticks after a connection's end, its worker has decided what to keep of it.
    private static void awaitRetirement(Worker server, int id) {
        Await.until("the client has gone", () -> !server.endpoint(id).isOpen());
        server.progress(Duration.ofMillis(3 * Clock.TICK_MILLIS));
    }

    @Test
    void theMessagesOfDepartedClientsWaitForTheirReceives() {
        try (Worker server = Catalog.openWorker(true)) {
            InetSocketAddress address = listen(server);
            for (int i = 1; i <= 100; i++) visit(address, 7, i);
            awaitRetirement(server, 100);
            MemorySegment buffer = word(0);
            for (int i = 1; i <= 100; i++) {
                Request receive = server.ireceive(7, -1, buffer);
                assertThat(receive.test()).as("message %d is there", i).isTrue();
                assertThat(server.endpoint(receive.await().source()).id()).isEqualTo(numberIn(buffer));
            }
            assertThatThrownBy(() -> server.endpoint(1)).hasMessageContaining("no endpoint");
        }
    }

    @Test
    void pastTheirBudgetCallersAreRejectedUntilTheServerReceivesOrCloses() {
        Catalog.declareVariables();
        try (Handle _ = Registry.global().override("protocol_tag_departed_budget", "0");
                Worker server = Catalog.openWorker(true)) {

            InetSocketAddress address = listen(server);
            List<Consumer<Endpoint>> cures = List.of(client -> client.receive(7, word(0)), Endpoint::close);
            for (Consumer<Endpoint> cure : cures) {
                try (Worker client = Catalog.openWorker(false)) {
                    Endpoint toServer = client.connect(address, SECRET, Await.DEADLINE);
                    toServer.send(6, word(0));
                    toServer.send(7, word(0));
                }
                Endpoint sender = server.endpoint(server.receive(6, word(0)).source());
                Await.until("callers are rejected", () -> isRejected(address));
                cure.accept(sender);
                assertThat(isRejected(address)).isFalse();
            }
        }
    }

    @Test
    void theUnreadStreamOfADepartedClientCountsTowardsTheBudget() {
        Catalog.declareVariables();
        try (Handle _ = Registry.global().override("protocol_tag_departed_budget", "64k");
                Worker server = Catalog.openWorker(true)) {
            InetSocketAddress address = listen(server);
            try (Worker client = Catalog.openWorker(false)) {
                Endpoint toServer = client.connect(address, SECRET, Await.DEADLINE);
                toServer.stream().write(MemorySegment.ofArray(new byte[100_000]));
                toServer.send(7, word(0));
            }
            Await.until("callers are rejected", () -> isRejected(address));
            server.receive(7, word(0));
            assertThat(isRejected(address)).isFalse();
        }
    }

    @Test
    void aClientsMessageMatchesNoReceiveOfTheJob() {
        Ranks.run(2, Map.of(), true, rank -> {
            if (rank.rank() == 0) {
                MemorySegment buffer = word(0);
                Request early = rank.ireceive(Messenger.ANY_SOURCE, 7, buffer);
                InetSocketAddress address = listen(rank.worker());
                visit(address, 7, 100);
                Await.until("the client has gone", () -> !rank.endpoint(2).isOpen());
                assertThat(early.test()).isFalse();
                assertThat(rank.tryProbe(Messenger.ANY_SOURCE, Messenger.ANY_TAG))
                        .isEmpty();
                rank.barrier();
                assertThat(early.await().source()).isOne();
                assertThat(rank.receive(Messenger.ANY_SOURCE, 7, buffer).source())
                        .isOne();
                assertThat(rank.worker().receive(7, buffer).source()).isEqualTo(2);
            } else {
                rank.barrier();
                rank.send(0, 7, word(1));
                rank.send(0, 7, word(2));
            }
        });
    }

    @Test
    void aReceiveFromAnySourceFailsWithTheLastRankThoughAClientWasThere() {
        Ranks.run(2, Map.of(), true, rank -> {
            if (rank.rank() == 1) return;
            visit(listen(rank.worker()), 8, 0);
            rank.worker().receive(8, word(0));
            assertThat(failureOf(rank.ireceive(Messenger.ANY_SOURCE, 7, word(0))))
                    .hasMessageContaining("no other rank");
        });
    }

    @Test
    void aFutureOfAReceiveFromAnySourceFailsWithTheLastRank() {
        Ranks.run(2, Map.of(), true, rank -> {
            if (rank.rank() == 1) {
                rank.barrier();
                return;
            }
            CompletableFuture<Status> before =
                    rank.ireceive(Messenger.ANY_SOURCE, 7, word(0)).toFuture();
            rank.barrier();
            assertThatThrownBy(before::get).hasMessageContaining("no other rank");
            CompletableFuture<Status> after =
                    rank.ireceive(Messenger.ANY_SOURCE, 7, word(0)).toFuture();
            assertThatThrownBy(after::get).hasMessageContaining("no other rank");
        });
    }

    @Test
    void closingTheEndpointToARankEndsItsStreamButNotTheJob() {
        Ranks.run(2, "shm", rank -> {
            if (rank.rank() == 0) {
                try (Endpoint endpoint = rank.endpoint(1)) {
                    endpoint.stream().write(word(5));
                }
            } else {
                ByteStream stream = rank.endpoint(0).stream();
                stream.readFully(word(0));
                assertThat(stream.read(word(0))).isEqualTo(-1);
            }
            rank.barrier();
        });
    }

    private static boolean isRejected(InetSocketAddress server) {
        try (Worker client = Catalog.openWorker(false)) {
            client.connect(server, SECRET, Await.DEADLINE);
            return false;
        } catch (RequestException e) {
            assertThat(e).hasMessageContaining("protocol_tag_departed_budget");
            return true;
        }
    }
}
