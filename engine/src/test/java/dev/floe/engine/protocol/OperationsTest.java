package dev.floe.engine.protocol;

import static dev.floe.testing.contract.Party.assertPattern;
import static dev.floe.testing.contract.Party.pattern;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Listener;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** What a worker keeps of requests and peers that are over. */
class OperationsTest {
    private static void awaitCollection(String what, Reference<?> reference) {
        Await.until(what + " is collected", () -> {
            System.gc();
            return reference.refersTo(null);
        });
    }

    @Test
    void theRequestsOfABurstAreNotAllKept() {
        Ranks.run(1, "self", rank -> {
            List<Request> receives = new ArrayList<>();
            for (int tag = 0; tag < 40_000; tag++) receives.add(rank.ireceive(0, tag, MemorySegment.NULL));
            Reference<Request> last = new WeakReference<>(receives.getLast());
            for (int tag = 0; tag < receives.size(); tag++) {
                rank.send(0, tag, MemorySegment.NULL);
                assertThat(receives.get(tag).await().tag()).isEqualTo(tag);
            }
            receives.clear();
            awaitCollection("the last request", last);
        });
    }

    @Test
    void aPooledRequestDoesNotKeepItsPeerAlive() {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        byte[] secret = {1};
        BlockingQueue<Reference<Endpoint>> accepted = new LinkedBlockingQueue<>();
        try (Worker server = Catalog.openWorker(true);
                Worker client = Catalog.openWorker(true)) {
            Listener listener =
                    server.listen(anyPort, secret, caller -> accepted.add(new WeakReference<>(caller.accept())));
            try (Endpoint first = client.connect(listener.address(), secret, Await.DEADLINE)) {
                first.stream().write(pattern(1, 16, true));
            }
            MemorySegment half = word(0);
            // The caller has its answer before the handler has returned.
            Await.until("the handler has returned", () -> !accepted.isEmpty());
            accepted.element().get().stream().readFully(half);
            assertPattern(half, 1);
            for (int i = 0; i < 80; i++)
                client.connect(listener.address(), secret, Await.DEADLINE).close();
            awaitCollection("the first endpoint, with its unread bytes,", accepted.element());
        }
    }
}
