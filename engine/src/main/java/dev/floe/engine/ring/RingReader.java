package dev.floe.engine.ring;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The receiving end of a ring. It checks every length, since another process writes them. */
public final class RingReader {
    private static final int BATCH = 64;
    // A microsecond or two: longer than a round trip between two cores.
    private static final int TAKE_SPINS = 64;
    private static final int STREAM_SLOTS = 2048;
    private static final int FAST_SLOTS = 32;
    private static final long REST_NANOS = 10_000;

    /** A peer that can {@link #take} frames from its ring itself. */
    public interface FastPathPeer {
        /** The ring stays mapped until the transport is told to forget the peer, or is closed. */
        void attach(RingReader ring);

        /** Loses the peer. This reason replaces that of its going, which may have been seen first. */
        void cannotAttach(String reason);

        /** How many frames have gone the other way, other than those that only return credit. */
        long answersSent();

        /** A frame that a thread was waiting for has come, so an answer may follow at once. */
        void expectAnswer();
    }

    private final RingLayout layout;
    private final long base;
    private final long data;
    private final int dataBytes;
    private final int maxPayload;
    private final Peer peer;
    private final @Nullable FastPathPeer fastPathPeer;
    private final Runnable wakeWriter;
    // The addresses of the next slot and of its run's end, the run's lap, and the number of its first slot.
    private long next;
    private long runEnd;
    private long lap;
    private long runStart;
    private long nextData;
    private long slotsReleased;
    private long dataReleased;
    private long restFrom = STREAM_SLOTS;
    private long restStart;
    private boolean resting;
    private long sentAtLastLook;
    private long dataAtLastLook;
    private boolean broken;
    // The frames that the present poll has delivered.
    private int count;

    public RingReader(long address, RingLayout layout, Peer peer, Runnable wakeWriter) {
        this.layout = layout;
        base = address;
        data = address + layout.dataOffset();
        dataBytes = layout.dataBytes();
        maxPayload = layout.maxPayload();
        this.peer = peer;
        fastPathPeer = peer instanceof FastPathPeer own ? own : null;
        this.wakeWriter = wakeWriter;
        beginRun(0);
    }

    /** How many slots were ever read. */
    public long position() {
        return runStart + layout.runSlots() - (runEnd - next) / RingLayout.SLOT_BYTES;
    }

    public boolean hasFrame() {
        return isCommitted(Raw.getAcquire(Raw.rangedWord(next))) && !broken;
    }

    /** Hands a batch of frames to the peer, and gives how many. */
    public int poll() {
        if (resting && isResting()) return 0;
        count = 0;
        while (count < BATCH) {
            long slot = Raw.rangedWord(next);
            long commit = Raw.getAcquire(slot);
            if (!isCommitted(commit)) {
                if (count == 0) beginRest();
                break;
            }
            int length = lengthOf(commit);
            long word = Raw.getLong(slot + RingLayout.SLOT_WORD);
            boolean more;
            if (length <= RingLayout.INLINE_BYTES) {
                advance(slot, length);
                more = peer.receive((int) commit, word, Raw.ALL, slot + RingLayout.SLOT_PAYLOAD, length);
            } else if (length <= maxPayload) {
                advance(slot, length);
                more = peer.receive((int) commit, word, Raw.ALL, takeData(length), length);
                releaseDataIfDue();
            } else if (length == RingLayout.FILLER_LENGTH && (slot & RingLayout.SLOT_BYTES) != 0) {
                advance(slot, 0);
                continue;
            } else {
                return refuse(length);
            }
            count++;
            if (!more) break;
        }
        return count;
    }

    /**
     * If the next frame has this header and word and fits, takes its payload without calling the peer. Gives the
     * payload's length, or -1 if it took nothing.
     *
     * @param wait whether to spin briefly for a frame
     */
    public int take(int header, long word, MemorySegment target, long offset, long capacity, boolean wait) {
        long slot = Raw.rangedWord(next);
        long commit = Raw.getAcquire(slot);
        if (!isCommitted(commit)) {
            if (!((beginRest() && pause()) || (wait && awaitFrame(slot)))) return -1;
            commit = Raw.getAcquire(slot);
        }
        int length = lengthOf(commit);
        if ((int) commit != header || Raw.getLong(slot + RingLayout.SLOT_WORD) != word || length > capacity) return -1;
        if (length > RingLayout.SLOT_INLINE_BYTES) return takeLonger(slot, target, offset, length);
        Raw.copyTo(slot + RingLayout.SLOT_PAYLOAD, target, offset, length);
        if (advance(slot, 0)) pause();
        return length;
    }

    /** Like {@link #take} for a frame of just this length that fits one slot and does not end a run: it calls nothing. */
    public boolean takeTiny(int header, long word, MemorySegment target, long length) {
        long slot = Raw.rangedWord(next);
        long after = slot + RingLayout.SLOT_BYTES;
        if (length > RingLayout.SLOT_INLINE_BYTES || after == runEnd) return false;
        if (!holds(slot, header, word, length)) return false;
        Raw.copyTo(slot + RingLayout.SLOT_PAYLOAD, target, 0, length);
        next = after;
        return true;
    }

    /** Like {@link #take} for a frame of just this length, which may be more than fits one slot. */
    public boolean takeLonger(int header, long word, MemorySegment target, long length) {
        long slot = Raw.rangedWord(next);
        return length <= maxPayload
                && holds(slot, header, word, length)
                && takeLonger(slot, target, 0, (int) length) >= 0;
    }

    private boolean holds(long slot, int header, long word, long length) {
        return Raw.getAcquire(slot) == RingLayout.commitWord(lap, header, length)
                && Raw.getLong(slot + RingLayout.SLOT_WORD) == word;
    }

    /** Whether the frame that is being delivered came right after another, so that more are likely. */
    public boolean isInBatch() {
        return count > 0;
    }

    /**
     * For a peer that has dealt with a frame of this ring: takes the next too, if it has the same header, word and
     * length and the batch has room. Gives its payload's address, which is valid like that of the first, or else 0.
     */
    public long takeAlike(int header, long word, int length) {
        long slot = Raw.rangedWord(next);
        if (count >= BATCH - 1 || length > maxPayload || !holds(slot, header, word, length)) return 0;
        count++;
        advance(slot, length);
        if (length <= RingLayout.INLINE_BYTES) return slot + RingLayout.SLOT_PAYLOAD;
        releaseDataIfDue();
        return takeData(length);
    }

    private boolean pause() {
        while (isResting()) Thread.onSpinWait();
        return hasFrame();
    }

    /**
     * Leaves a fast one-way stream alone for a few microseconds, and tells whether this is one. A reader right behind its
     * writer keeps pulling away the lines that the writer is about to fill, which slows both. A reply, or a rest that
     * brought little, shows that latency counts instead.
     */
    private boolean beginRest() {
        if (runStart < restFrom || fastPathPeer == null) return false;
        long sent = fastPathPeer.answersSent();
        if (sent != sentAtLastLook) {
            sentAtLastLook = sent;
            restFrom = runStart + STREAM_SLOTS;
            return false;
        }
        resting = true;
        restStart = System.nanoTime();
        return true;
    }

    private boolean isResting() {
        if (System.nanoTime() - restStart < REST_NANOS) return true;
        resting = false;
        if (!isWritten(position() + FAST_SLOTS)) restFrom = runStart + STREAM_SLOTS;
        return false;
    }

    // Only a line's first slot is sure to hold a commit word.
    private boolean isWritten(long position) {
        long first = position & -2L;
        return (Raw.getAcquire(base + layout.slotOffset(first)) & RingLayout.LAP_BITS) == layout.lap(first);
    }

    private boolean awaitFrame(long slot) {
        for (int spins = 0; spins < TAKE_SPINS; spins++) {
            if (isCommitted(Raw.getAcquire(slot))) {
                if (fastPathPeer != null) fastPathPeer.expectAnswer();
                return true;
            }
            // Without it the processor has many loads in flight when the line changes, and must undo them all.
            Thread.onSpinWait();
        }
        return false;
    }

    private int takeLonger(long slot, MemorySegment target, long offset, int length) {
        if (length > maxPayload) return -1;
        if (length <= RingLayout.INLINE_BYTES) {
            MemorySegment.copy(Raw.ALL, slot + RingLayout.SLOT_PAYLOAD, target, offset, length);
        } else {
            long start = RingLayout.dataStart(nextData, length, dataBytes);
            MemorySegment.copy(Raw.ALL, Raw.ranged(data + (start & (dataBytes - 1))), target, offset, length);
            nextData = Raw.alignUp(start + length, RingLayout.LINE_BYTES);
            releaseDataIfDue();
        }
        if (advance(slot, length)) pause();
        return length;
    }

    // Tells whether a rest has begun. A payload that claims a line from its second slot reads on into the mapping,
    // which the data area follows.
    private boolean advance(long slot, int length) {
        boolean wide = length > RingLayout.SLOT_INLINE_BYTES && length <= RingLayout.INLINE_BYTES;
        next = slot + (wide ? RingLayout.LINE_BYTES : RingLayout.SLOT_BYTES);
        return next >= runEnd && endRun();
    }

    // The run that ends is not released yet, since its last frame may still be in use. Releasing in steps keeps a
    // waiting writer from pulling the reader's line away after every run.
    private boolean endRun() {
        long finished = runStart;
        beginRun(finished + layout.runSlots());
        if (finished - slotsReleased < layout.slots() / 8) return false;
        slotsReleased = finished;
        release(RingLayout.SLOTS_RELEASED, finished);
        return isNearWriter() && beginRest();
    }

    // Long payloads fill the data area first, and the writer then cannot get far ahead in slots.
    private boolean isNearWriter() {
        boolean mostlySlots = nextData - dataAtLastLook <= dataBytes / 8;
        dataAtLastLook = nextData;
        return mostlySlots && runStart >= restFrom && !isWritten(runStart + layout.slots() / 4);
    }

    private void beginRun(long position) {
        runStart = position;
        next = base + layout.slotOffset(position);
        runEnd = next + layout.runBytes();
        lap = layout.lap(position);
    }

    private long takeData(int length) {
        long start = RingLayout.dataStart(nextData, length, dataBytes);
        nextData = Raw.alignUp(start + length, RingLayout.LINE_BYTES);
        return data + (start & (dataBytes - 1));
    }

    private void releaseDataIfDue() {
        if (nextData - dataReleased < dataBytes >> 4) return;
        dataReleased = nextData;
        release(RingLayout.DATA_RELEASED, nextData);
    }

    private void release(int counter, long value) {
        Raw.putRelease(base + counter, value);
        long flag = base + RingLayout.WRITER_WAITS;
        if (Raw.getAcquire(flag) != 0 && Raw.getAndSet(flag, 0) != 0) wakeWriter.run();
    }

    private int refuse(int length) {
        broken = true;
        peer.lost("it wrote a frame of " + length + " bytes into a ring that takes " + maxPayload);
        return 0;
    }

    private boolean isCommitted(long commit) {
        return (commit ^ lap) >>> RingLayout.LAP_SHIFT == 0;
    }

    private static int lengthOf(long commit) {
        return (int) (commit >>> RingLayout.LENGTH_SHIFT) & RingLayout.LENGTH_MASK;
    }

    /**
     * Asks for a wake-up with the next frame; false if one is here already. The request stands until the writer takes
     * it, so that sleeping again does not reopen the moment in which a wake-up can be missed.
     */
    public boolean arm() {
        Raw.getAndSet(base + RingLayout.READER_SLEEPS, 1);
        return !hasFrame();
    }

    /** Offers this ring to its peer. */
    public RingReader announce() {
        if (fastPathPeer != null) fastPathPeer.attach(this);
        return this;
    }
}
