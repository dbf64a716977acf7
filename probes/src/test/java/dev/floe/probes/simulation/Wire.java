package dev.floe.probes.simulation;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.function.Supplier;

/**
 * The frames from one rank to another. They go through a real {@link Ring}, or through a link that does all that one
 * may: refuse, hold, delay and cut bulk into pieces.
 */
final class Wire implements Link {
    private final Simulation run;
    private final Dice dice;
    private final int from;
    private final int to;
    private final int capacity;
    private final int speed;
    private final ArrayDeque<Frame> held = new ArrayDeque<>();
    private final ArrayDeque<Frame> travelling = new ArrayDeque<>();
    private final boolean usesRing;
    private Ring ring;
    private boolean broken;

    /** @param arrival what the model is told when the frame arrives */
    record Frame(int header, long word, MemorySegment payload, Runnable arrival) {}

    Wire(Simulation run, int from, int to) {
        this.run = run;
        this.from = from;
        this.to = to;
        dice = run.dice;
        capacity = dice.oneOf(1, 2, 8, 1000);
        speed = dice.oneOf(5, 50, 100);
        usesRing = dice.percent(run.ringPercent);
    }

    Link connect() {
        if (!usesRing) return this;
        ring = new Ring(run, this);
        return ring.link;
    }

    /** Brings the model up to date with a ring. A sender that closes must find room, and a cut ring loses all. */
    void observe() {
        if (ring == null) return;
        if (broken) ring.drain();
        else if (isObliging()) travelling.addAll(ring.drain());
        else ring.observe();
    }

    Frame noteDeparture(int header, long word, MemorySegment data, long offset, int length) {
        MemorySegment copy = MemorySegment.ofArray(data.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE));
        run.note(from, header, length);
        return new Frame(header, word, copy, run.model.noteDeparture(from, to, header, copy));
    }

    @Override
    public int maxPayload() {
        return run.frameBytes;
    }

    @Override
    public int maxBulkPayload() {
        return 3 * run.frameBytes;
    }

    // A close blocks, and nobody else runs meanwhile, so it must find room.
    private boolean isObliging() {
        return run.node(from).phase == Node.Phase.CLOSING;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
        Model.require(length <= ((header & BULK) == 0 ? maxPayload() : maxBulkPayload()), "a frame is too long");
        boolean full = held.size() + travelling.size() >= capacity || (!run.calm && dice.percent(5));
        if (!isObliging() && (full || broken)) return Outcome.FULL;
        if (run.dice.percent(run.mischief / 3) && !isObliging() && run.model.doomDeparture(from, to, header))
            throw new RequestException(RequestException.Kind.NO_MEMORY, -1, "the link has no memory");
        held.add(noteDeparture(header, word, data, offset, length));
        if (!isObliging() && dice.percent(more ? 40 : 5)) return Outcome.HELD;
        release();
        return Outcome.SENT;
    }

    @Override
    public boolean flush() {
        if (held.isEmpty()) return true;
        if (run.bug == Bug.NEVER_FLUSHES) return true;
        if (!isObliging() && (broken || !(run.calm || dice.percent(50)))) return false;
        run.note(from, to, held.size());
        release();
        return true;
    }

    private void release() {
        if (!broken) travelling.addAll(held);
        held.clear();
    }

    /** Loses the frames from some point on. */
    void cut() {
        if (ring != null && !broken) travelling.addAll(ring.drain());
        broken = true;
        for (int lost = dice.below(travelling.size() + 1); lost > 0; lost--) travelling.removeLast();
    }

    boolean isBroken() {
        return broken;
    }

    boolean isEmpty() {
        return travelling.isEmpty() && (ring == null || ring.isEmpty());
    }

    /** Hands some frames over, or none, and gives how many. A null peer has ended, and they are dropped. */
    int deliver(Supplier<Peer> receiver) {
        observe();
        if (isEmpty() || !(run.calm || dice.percent(speed))) return 0;
        if (travelling.isEmpty()) return ring.deliver(receiver);
        int count = 0;
        boolean more = true;
        for (int batch = 1 + dice.below(8); more && count < batch && !travelling.isEmpty(); count++) {
            Frame frame = run.bug != Bug.NONE && dice.percent(2) ? takeBadly() : travelling.remove();
            Peer peer = receiver.get();
            run.note(to, frame.header, frame.payload.byteSize());
            if (peer == null) continue;
            frame.arrival.run();
            more = (frame.header & BULK) == 0 ? hand(peer, frame, frame.payload) : handPiece(peer, frame);
        }
        return count;
    }

    private static boolean hand(Peer peer, Frame frame, MemorySegment bytes) {
        return peer.receive(frame.header, frame.word, bytes, 0, (int) bytes.byteSize());
    }

    private boolean handPiece(Peer peer, Frame frame) {
        int whole = (int) frame.payload.byteSize();
        int piece = dice.percent(50) ? whole : 1 + dice.below(whole);
        Peer.Source source = (target, offset, _) -> {
            MemorySegment.copy(frame.payload, 0, target, offset, piece);
            return piece;
        };
        if (piece < whole)
            travelling.addFirst(new Frame(frame.header, frame.word, frame.payload.asSlice(piece), () -> {}));
        boolean direct = dice.percent(50) && peer.receiveFrom(frame.header, frame.word, source, whole) >= 0;
        return direct || hand(peer, frame, frame.payload.asSlice(0, piece));
    }

    // The model still hears of arrivals once each, and in the right order.
    private Frame takeBadly() {
        Frame frame = travelling.remove();
        long last = frame.payload.byteSize() - 1;
        if (run.bug == Bug.REPEATS_A_FRAME)
            travelling.addFirst(new Frame(frame.header, frame.word, frame.payload, () -> {}));
        if (run.bug == Bug.FLIPS_A_BIT && last > 64) {
            frame.payload.set(ValueLayout.JAVA_BYTE, last, (byte) (frame.payload.get(ValueLayout.JAVA_BYTE, last) ^ 1));
        }
        if (isEmpty() || (run.bug != Bug.DROPS_A_FRAME && run.bug != Bug.SWAPS_TWO_FRAMES)) return frame;
        frame.arrival.run();
        Frame next = travelling.remove();
        if (run.bug == Bug.SWAPS_TWO_FRAMES)
            travelling.addFirst(new Frame(frame.header, frame.word, frame.payload, () -> {}));
        return next;
    }
}
