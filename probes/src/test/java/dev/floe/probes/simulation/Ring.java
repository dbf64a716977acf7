package dev.floe.probes.simulation;

import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.spi.Peer;
import dev.floe.testing.LonePeer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Supplier;

/**
 * A real ring under a {@link Wire}. The engine's fast paths write and take its frames with no call that the model could
 * hear, so a second reader looks on, and the first reader's position tells what has arrived.
 */
final class Ring {
    // The counters by which a reader gives room back. The onlooker must leave them as they were.
    private static final int READERS_LINE_BYTES = 24;

    final RingLink link;
    private final Simulation run;
    private final MemorySegment readersLine;
    private final MemorySegment savedLine = MemorySegment.ofArray(new byte[READERS_LINE_BYTES]);
    private final RingReader onlooker;
    private final RingReader reader;
    private final ArrayDeque<Written> written = new ArrayDeque<>();
    private Supplier<Peer> receiver = () -> null;

    /** @param end the reader's position once it has taken the frame */
    private record Written(Wire.Frame frame, long end) {}

    Ring(Simulation run, Wire wire) {
        this.run = run;
        int dataBytes = 4 * Integer.highestOneBit(run.frameBytes);
        RingLayout layout = new RingLayout(run.dice.oneOf(16, 32, 256), dataBytes);
        MemorySegment memory = run.slab.take(layout.totalBytes(), 4096);
        readersLine = memory.asSlice(0, READERS_LINE_BYTES);
        link = new RingLink(memory.address(), layout, () -> {});
        onlooker = new RingReader(memory.address(), layout, new Onlooker(wire), () -> {});
        reader = new RingReader(memory.address(), layout, new Receiver(), () -> {});
    }

    /** Tells the model of the frames that were written and taken since the last look. */
    void observe() {
        if (onlooker.hasFrame()) {
            savedLine.copyFrom(readersLine);
            while (onlooker.hasFrame()) onlooker.poll();
            readersLine.copyFrom(savedLine);
        }
        while (!written.isEmpty() && written.peek().end <= reader.position())
            written.remove().frame.arrival().run();
    }

    boolean isEmpty() {
        return written.isEmpty();
    }

    /** Hands some frames over, and gives how many. */
    int deliver(Supplier<Peer> to) {
        receiver = to;
        if (to.get() instanceof RingReader.FastPathPeer fastPathPeer) fastPathPeer.attach(reader);
        return reader.poll();
    }

    /** Takes all frames out unheard. */
    List<Wire.Frame> drain() {
        observe();
        List<Wire.Frame> frames = written.stream().map(Written::frame).toList();
        written.clear();
        receiver = () -> null;
        while (reader.hasFrame()) reader.poll();
        return frames;
    }

    private final class Onlooker extends LonePeer {
        private final Wire wire;

        Onlooker(Wire wire) {
            this.wire = wire;
        }

        @Override
        public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
            written.add(new Written(wire.noteDeparture(header, word, data, offset, length), onlooker.position()));
            run.count("frames through rings");
            return true;
        }
    }

    private final class Receiver extends LonePeer {
        @Override
        public boolean receive(int header, long word, MemorySegment data, long offset, int length) {
            Peer peer = receiver.get();
            if (peer == null) {
                written.removeIf(each -> each.end <= reader.position());
                return true;
            }
            observe();
            run.note(peer.localId(), header, length);
            return peer.receive(header, word, data, offset, length) && run.dice.percent(80);
        }
    }
}
