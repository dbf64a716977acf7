package dev.floe.cli.fuzz;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.region.RegionKey;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.engine.worker.WorkerCore;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** A worker whose calls and whose peer's frames the fuzzer makes up. When a peer has failed, the next one goes on. */
final class BusyWorker implements AutoCloseable {
    static final int FRAME_HEAD = 6;

    // A byte of the input stands for itself. A negative one stands for a value that could not be guessed.
    static final int TOKEN = -1;
    static final int LENGTH = -2;
    static final int LATEST_REQUEST = -8;

    private static final int RANKS = 4;
    private static final int BUFFER_BYTES = 2000;

    enum Call {
        RECEIVE,
        RECEIVE_ANY,
        RECEIVE_SCATTERED,
        SEND,
        SEND_SMALL,
        SEND_MESSAGE,
        READ,
        WRITE,
        PUT,
        GET,
        ADD,
        CANCEL,
        ABANDON,
        REVOKE,
        TOGGLE_ROOM
    }

    private final LocalWorker worker;
    private final Region region;
    private final byte[] key;
    private final long[] values;
    private final MemorySegment buffer = MemorySegment.ofArray(new long[BUFFER_BYTES / Long.BYTES]);
    private final MemorySegment payload = MemorySegment.ofArray(new long[264]);
    private final List<Long> ids = new ArrayList<>(List.of(0L));
    private final List<Request> unended = new ArrayList<>();
    private WorkerCore core;
    private int rank = 1;
    private boolean full;

    BusyWorker() {
        worker = new LocalWorker(new LocalWorker.Place(true, 0, RANKS, true), false, List.of(new Sink()));
        worker.start(Collections.nCopies(RANKS, worker.address()).toArray(byte[][]::new));
        region = worker.memory().register("open", buffer, Region.Access.READ_WRITE);
        key = region.key();
        long token = RegionKey.unpack(key, 0).token();
        values = new long[] {token, BUFFER_BYTES, -1, 1 << 20, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
        worker.onMessage(0, message -> {
            if (message.length() <= BUFFER_BYTES) follow(message.receiveInto(buffer));
        });
    }

    /**
     * A call is a zero and its number. A frame is a kind, a number, a word, a count of words, two bytes of further
     * length, and then those words.
     */
    void feed(ByteBuffer input) {
        while (input.remaining() >= 2 && rank < RANKS) {
            int kind = input.get() & 0xff;
            int number = input.get() & 0xff;
            if (kind == 0) call(Call.values()[number % Call.values().length]);
            else if (input.remaining() >= FRAME_HEAD - 2) receive(Frames.header(kind, number), input);
            worker.progress();
            if (core.channels.rank(rank).endKind() != null) rank++;
        }
    }

    /** The count that tools compare with the peer's. */
    long answersSent() {
        return core.channels.rank(rank).answersSent();
    }

    private void receive(int header, ByteBuffer input) {
        long word = widen(input.get());
        int words = input.get() & 7;
        int length = words * Long.BYTES + input.getChar() % 2048;
        for (int i = 0; i < words && input.hasRemaining(); i++)
            payload.setAtIndex(ValueLayout.JAVA_LONG, i, widen(input.get()));
        core.peer(rank).receive(header, word, payload.asSlice(0, length), 0, length);
    }

    private long widen(int code) {
        if (code >= 0) return code;
        return code > LATEST_REQUEST ? values[TOKEN - code] : ids.reversed().get((LATEST_REQUEST - code) % ids.size());
    }

    private void call(Call call) {
        Endpoint peer = worker.endpoint(rank);
        switch (call) {
            case RECEIVE -> follow(peer.ireceive(1, buffer));
            case RECEIVE_ANY -> follow(worker.ireceive(0, 0, buffer));
            case RECEIVE_SCATTERED ->
                follow(peer.ireceive(1, Payload.of(List.of(buffer.asSlice(0, 7), buffer.asSlice(7)))));
            case SEND -> follow(peer.isend(1, buffer));
            case SEND_SMALL -> follow(peer.isend(1, buffer.asSlice(0, 8)));
            case SEND_MESSAGE -> follow(peer.isendMessage(0, MemorySegment.NULL, buffer));
            case READ -> follow(peer.stream().iread(buffer));
            case WRITE -> follow(peer.stream().iwrite(buffer));
            case PUT -> follow(peer.unpack(key).iput(0, buffer));
            case GET -> follow(peer.unpack(key).iget(0, buffer));
            case ADD -> follow(peer.unpack(key).iatomicLong(RemoteRegion.Atomic.ADD, 0, 1, buffer));
            case CANCEL -> {
                if (!unended.isEmpty()) unended.getLast().cancel();
            }
            case ABANDON -> {
                if (!unended.isEmpty()) end(unended.removeLast());
            }
            case REVOKE -> region.close();
            case TOGGLE_ROOM -> full = !full;
        }
    }

    private void follow(Request request) {
        if (request instanceof Operation operation) ids.add(operation.id());
        unended.add(request);
    }

    private static void end(Request request) {
        if (request instanceof Operation operation && operation.isPending()) operation.abandon();
        else request.whenDone((_, _) -> {});
    }

    @Override
    public void close() {
        full = false;
        region.close();
        for (int peer = 1; peer < RANKS; peer++)
            core.channels.rank(peer).end(RequestException.Kind.CLOSED, "the input is over");
        worker.progress();
        while (!unended.isEmpty()) end(unended.removeLast());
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
            core = (WorkerCore) opener;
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
            return full ? Link.Outcome.FULL : Link.Outcome.SENT;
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
