package dev.floe.cli.fuzz;

import static dev.floe.cli.fuzz.BusyWorker.LENGTH;
import static dev.floe.cli.fuzz.BusyWorker.TOKEN;

import dev.floe.cli.fuzz.BusyWorker.Call;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.spi.Link;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Frames from a peer, between calls of the worker that gets them. The seeds are one exchange of each kind. */
final class ProtocolFrames implements Parser {
    private static final int PUT = Frames.FIRST_REMOTE_MEMORY;
    private static final int PUT_DATA = Link.BULK | (PUT + 1);
    private static final int GET = PUT + 2;
    private static final int ATOMIC = PUT + 3;
    private static final int ANSWER = PUT + 4;
    private static final int RDMA_PUT = PUT + 5;
    private static final int RDMA_GET = PUT + 6;
    private static final int MOVED = PUT + 7;
    private static final int MINE = BusyWorker.LATEST_REQUEST;
    private static final int THEIRS = 50;

    @Override
    public List<byte[]> seeds() {
        byte[] offer = frame(Frames.TAG_OFFER, 1, 0, THEIRS, LENGTH);
        byte[] half = frame(Frames.DATA, MINE, 1000);
        byte[] accept = frame(Frames.ACCEPT, MINE, 0, THEIRS, LENGTH);
        byte[] answer = frame(ANSWER, MINE, 0, 0);
        List<byte[]> exchanges = new ArrayList<>(List.of(
                join(frame(Frames.TAG_EAGER, 1, 100), call(Call.RECEIVE), frame(Frames.TAG_CREDIT, 0, 0, 0)),
                join(call(Call.RECEIVE), offer, half, half),
                join(offer, call(Call.RECEIVE_ANY), half, frame(Frames.ABORT, MINE, 0)),
                join(call(Call.RECEIVE_SCATTERED), offer, half, call(Call.ABANDON), half),
                join(offer, frame(Frames.TAG_WITHDRAW, 1, 0, THEIRS), call(Call.RECEIVE), call(Call.CANCEL)),
                join(call(Call.RECEIVE), offer, frame(Frames.PULL, MINE, 0, THEIRS, 0, 0, 0), half, half),
                join(call(Call.SEND), call(Call.TOGGLE_ROOM), accept, call(Call.TOGGLE_ROOM)),
                join(call(Call.SEND_SMALL), call(Call.SEND_MESSAGE), accept),
                join(frame(Frames.MESSAGE_EAGER, 8, 100), frame(Frames.MESSAGE_OFFER, LENGTH, 8, THEIRS), half, half),
                join(
                        call(Call.READ),
                        frame(Frames.STREAM_DATA, 0, 100),
                        frame(Frames.STREAM_DATA, 0, 9),
                        call(Call.READ)),
                join(call(Call.WRITE), frame(Frames.STREAM_CREDIT, 8, 0)),
                join(frame(PUT, TOKEN, 8, THEIRS, 0, 8), frame(GET, TOKEN, 0, THEIRS, 0, LENGTH)),
                join(frame(PUT, TOKEN, 0, THEIRS, 0, 100), frame(PUT_DATA, THEIRS, 100)),
                join(atomic(0, Long.BYTES), atomic(3, Integer.BYTES), atomic(5, Integer.BYTES)),
                join(call(Call.PUT), answer, call(Call.GET), half, half, call(Call.ADD), answer)));
        exchanges.add(join(exchanges.toArray(byte[][]::new)));
        exchanges.add(
                join(frame(RDMA_PUT, TOKEN, 0, THEIRS, 0, 8, 1, 1), frame(RDMA_GET, TOKEN, 0, THEIRS, 0, 8, 1, 1)));
        exchanges.add(
                join(call(Call.PUT), frame(MOVED, MINE, 0, 0), call(Call.SEND), frame(Frames.PULLED, MINE, 0, 1)));
        exchanges.add(join(call(Call.REVOKE), frame(GET, TOKEN, 0, THEIRS, 0, 8), frame(Frames.CONFIRM, MINE, 0)));
        exchanges.add(join(call(Call.READ), frame(Frames.STREAM_END, 0, 0), frame(Frames.BYE, 0, 0)));
        return exchanges;
    }

    static byte[] call(Call call) {
        return new byte[] {0, (byte) call.ordinal()};
    }

    static byte[] frame(int kind, int word, int furtherBytes, int... words) {
        ByteBuffer frame = ByteBuffer.allocate(BusyWorker.FRAME_HEAD + words.length)
                .put(new byte[] {(byte) kind, 0, (byte) word, (byte) words.length})
                .putChar((char) furtherBytes);
        for (int each : words) frame.put((byte) each);
        return frame.array();
    }

    private static byte[] atomic(int operation, int size) {
        byte[] frame = frame(ATOMIC, TOKEN, 0, THEIRS, 0, size, 1, 1);
        frame[1] = (byte) operation;
        return frame;
    }

    static byte[] join(byte[]... steps) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] step : steps) all.writeBytes(step);
        return all.toByteArray();
    }

    @Override
    public void feed(byte[] input) {
        try (Handle _ = Registry.global().override("memory_leaks", "strict");
                BusyWorker worker = new BusyWorker()) {
            worker.feed(ByteBuffer.wrap(input));
        }
    }
}
