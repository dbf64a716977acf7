package dev.floe.engine.transport;

import static dev.floe.testing.contract.Party.failureOf;
import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Status;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.WorkerCore;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A plug-in that misbehaves, in front of the built-in {@code self}. */
class FaultyTransportTest {
    private volatile String fault = "";
    private Peer peer;
    private WorkerCore core;

    private Worker open(boolean threadSafe) {
        Catalog.declareVariables();
        List<TransportProvider> transports = new ArrayList<>(Catalog.transports());
        transports.add(new Faulty());
        LocalWorker worker = new LocalWorker(LocalWorker.Place.ALONE, threadSafe, transports);
        return worker.start(new byte[][] {worker.address()});
    }

    @Test
    void whenConnectThrowsTheNextTransportServes() {
        fault = "connect";
        try (Worker worker = open(false)) {
            worker.endpoint(0).send(1, word(0));
            worker.receive(1, word(0));
            assertThat(worker.endpoint(0).transport()).isEqualTo("self");
        }
    }

    @Test
    void whatALinkThrowsIsNotBlamedOnTheBuffer() {
        fault = "send";
        try (Worker worker = open(false)) {
            RequestException failure = failureOf(worker.endpoint(0).issend(1, word(0)));
            assertThat(failure.kind()).isEqualTo(RequestException.Kind.PEER_FAILED);
            assertThat(failure).hasMessageContaining("transport faulty").hasMessageContaining("in send");
        }
    }

    @Test
    void whenTheWorkersThreadCannotGoOnEveryRequestFails() {
        try (Worker worker = open(true)) {
            Request awaited = worker.endpoint(0).ireceive(1, word(0));
            CompletableFuture<Status> future = worker.ireceive(2, -1, word(0)).toFuture();
            fault = "progress";
            assertThat(failureOf(awaited)).hasMessageContaining("in progress");
            assertThatThrownBy(future::get).hasMessageContaining("in progress");
            assertThatThrownBy(() -> worker.endpoint(0)).hasMessageContaining("its thread failed");
        }
    }

    @Test
    void aFrameThatCannotBeHandledFailsItsPeerRatherThanGoMissing() {
        try (Worker worker = open(false)) {
            Request receive = worker.endpoint(0).ireceive(1, word(0));
            core.channels.handle(Frames.TAG_EAGER, (_, _, _, _, _, _) -> {
                throw new OutOfMemoryError("in a frame");
            });
            assertThatThrownBy(() -> peer.receive(Frames.TAG_EAGER, 1, word(0), 0, 8))
                    .isInstanceOf(OutOfMemoryError.class);
            assertThat(receive.test()).isTrue();
            assertThat(failureOf(receive)).hasMessageContaining("in a frame");
        }
    }

    @Test
    void aPeerThatAsksWithoutEndAndReadsNoAnswerFails() {
        try (Worker worker = open(false)) {
            Request receive = worker.endpoint(0).ireceive(1, word(0));
            MemorySegment answerToNothing = MemorySegment.ofArray(new long[] {1, 1});
            for (int i = 0; i <= 1 << 22; i++) peer.receive(Frames.ACCEPT, 0, answerToNothing, 0, 16);
            assertThat(failureOf(receive)).hasMessageContaining("answers unread");
        }
    }

    private void pass(String place) {
        if (fault.equals(place)) throw new IllegalStateException("in " + place);
    }

    private final class Faulty implements TransportProvider, Transport, Link {
        @Override
        public String name() {
            return "faulty";
        }

        @Override
        public int priority() {
            return 200;
        }

        @Override
        public Transport open(TransportContext context) {
            core = (WorkerCore) context;
            return this;
        }

        @Override
        public byte[] address() {
            return new byte[0];
        }

        @Override
        public Link connect(Peer to, byte[] address) {
            pass("connect");
            peer = to;
            return this;
        }

        @Override
        public int progress() {
            // A handler that an earlier test has installed would end the process.
            if (fault.equals("progress")) Thread.currentThread().setUncaughtExceptionHandler((_, _) -> {});
            pass("progress");
            return 0;
        }

        @Override
        public int maxPayload() {
            return 1024;
        }

        @Override
        public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
            pass("send");
            return Outcome.FULL;
        }

        @Override
        public boolean arm() {
            return true;
        }

        @Override
        public void forget(Peer gone) {}

        @Override
        public void close() {}
    }
}
