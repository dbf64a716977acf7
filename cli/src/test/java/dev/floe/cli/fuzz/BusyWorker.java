package dev.floe.cli.fuzz;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.RegionKey;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.worker.LocalWorker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A worker with a request of every kind pending on one peer, whose frames the fuzzer makes up. */
final class BusyWorker implements AutoCloseable {
    private static final int FRAME_HEAD = 6;

    private final LocalWorker worker;
    private final Region region;
    private final List<Long> telling = new ArrayList<>(List.of(0L, 1L, 8L, 2000L, -1L, Long.MAX_VALUE, Long.MIN_VALUE));
    private TransportContext context;

    BusyWorker() {
        worker = new LocalWorker(new LocalWorker.Place(true, 0, 2, true), false, List.of(new Sink()));
        worker.start(new byte[][] {worker.address(), worker.address()});
        region = worker.memory().register("open", buffer(), Region.Access.READ_WRITE);
        telling.add(RegionKey.unpack(region.key(), 0).token());
        worker.onMessage(0, message -> {
            if (message.length() <= 2000) message.receiveInto(buffer()).whenDone((_, _) -> {});
        });
        Endpoint peer = worker.endpoint(1);
        RemoteRegion remote = peer.unpack(region.key());
        for (Request request : List.of(
                peer.ireceive(1, buffer()),
                worker.ireceive(0, 1, buffer()),
                peer.isend(1, buffer()),
                peer.isendMessage(0, MemorySegment.NULL, buffer()),
                peer.stream().iread(buffer()),
                remote.iput(0, buffer()),
                remote.iget(0, buffer()),
                remote.iatomicLong(RemoteRegion.Atomic.ADD, 0, 1, buffer()))) {
            telling.add(((Operation) request).id());
            request.whenDone((_, _) -> {});
        }
    }

    private static MemorySegment buffer() {
        return MemorySegment.ofArray(new long[250]);
    }

    /** A frame is a kind, a number, a word, a count of words, two bytes of further length, and then those words. */
    void feed(ByteBuffer input) {
        Peer peer = context.peer(1);
        while (input.remaining() >= FRAME_HEAD) {
            int header = (input.get() & 0xff) | (input.get() & 0xff) << 8;
            int word = input.get();
            int words = input.get() & 7;
            int length = words * Long.BYTES + input.getChar() % 2048;
            MemorySegment payload = MemorySegment.ofArray(new long[264]).asSlice(0, length);
            for (int i = 0; i < words && input.hasRemaining(); i++)
                payload.setAtIndex(ValueLayout.JAVA_LONG, i, widen(input.get()));
            peer.receive(header, widen(word), payload, 0, length);
            worker.progress();
        }
    }

    // A byte stands for itself, or for a value that could not be guessed, such as a token or a request's id.
    private long widen(int code) {
        return code >= 0 ? code : telling.get(-code % telling.size());
    }

    @Override
    public void close() {
        region.close();
        ((Core) context).channels.rank(1).end(RequestException.Kind.CLOSED, "the input is over");
        worker.close(Duration.ZERO);
    }

    private final class Sink implements TransportProvider, Transport, Link {
        @Override
        public String name() {
            return "sink";
        }

        @Override
        public int priority() {
            return 100;
        }

        @Override
        public Transport open(TransportContext opener) {
            context = opener;
            return this;
        }

        @Override
        public byte[] address() {
            return new byte[0];
        }

        @Override
        public Link connect(Peer peer, byte[] address) {
            return this;
        }

        @Override
        public int maxPayload() {
            return 1024;
        }

        @Override
        public Link.Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
            Objects.checkFromIndexSize(offset, length, data.byteSize());
            return Link.Outcome.SENT;
        }

        @Override
        public int progress() {
            return 0;
        }

        @Override
        public boolean arm() {
            return false;
        }

        @Override
        public void forget(Peer peer) {}

        @Override
        public List<Device> devices() {
            return List.of();
        }

        @Override
        public void close() {}
    }
}
