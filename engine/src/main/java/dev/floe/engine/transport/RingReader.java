package dev.floe.engine.transport;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Peer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The receiving end of a ring. It checks every length, since another process writes them. */
public final class RingReader {
    private static final int BATCH = 64;
    // About a microsecond: longer than a round trip between two cores.
    private static final int TAKE_SPINS = 1000;
    private static final int STREAM_SLOTS = 2048;
    private static final int FAST_SLOTS = 16;
    private static final long PAUSE_NANOS = 5000;

    /** A peer that can {@link #take} frames from its ring itself. */
    public interface Taker {
        /** The ring stays mapped until the transport is told to forget the peer, or is closed. */
        void attach(RingReader ring);

        /** How many frames have gone the other way. */
        long framesSent();
    }

    private final long base;
    private final long data;
    private final int slots;
    private final int lapShift;
    private final int dataBytes;
    private final int maxPayload;
    private final Peer peer;
    private final @Nullable Taker taker;
    private final Runnable wakeWriter;
    private long nextSlot;
    private long nextData;
    private long releaseAtSlot;
    private long dataReleased;
    private long pauseFrom = STREAM_SLOTS;
    private long sentAtLastLook;
    private boolean broken;

    public RingReader(long address, RingLayout layout, Peer peer, Runnable wakeWriter) {
        base = address;
        data = address + layout.dataOffset();
        slots = layout.slots();
        lapShift = Integer.numberOfTrailingZeros(slots);
        dataBytes = layout.dataBytes();
        maxPayload = layout.maxPayload();
        this.peer = peer;
        taker = peer instanceof Taker own ? own : null;
        this.wakeWriter = wakeWriter;
    }

    /** How many slots were ever read. */
    public long position() {
        return nextSlot;
    }

    public boolean hasFrame() {
        return isCommitted(Raw.getAcquire(slotAddress())) && !broken;
    }

    /** Hands a batch of frames to the peer, and gives how many. */
    public int poll() {
        int count = 0;
        while (count < BATCH) {
            long slot = slotAddress();
            long commit = Raw.getAcquire(slot);
            if (!isCommitted(commit)) break;
            int length = (int) (commit >>> RingLayout.LENGTH_SHIFT) & RingLayout.LENGTH_MASK;
            long payload = slot + RingLayout.SLOT_PAYLOAD;
            if (length > RingLayout.INLINE_BYTES) {
                if (length == RingLayout.FILLER_LENGTH && (nextSlot & 1) != 0) {
                    nextSlot++;
                    continue;
                }
                if (length > maxPayload) return refuse(length);
                payload = takeData(length);
            }
            advance(length);
            count++;
            boolean more =
                    peer.receive((int) commit, Raw.getLong(slot + RingLayout.SLOT_WORD), Raw.ALL, payload, length);
            releaseIfDue();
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
        long slot = slotAddress();
        long commit = Raw.getAcquire(slot);
        if (!isCommitted(commit)) {
            if (!(fallBehind() || (wait && awaitFrame(slot)))) return -1;
            commit = Raw.getAcquire(slot);
        }
        int length = (int) (commit >>> RingLayout.LENGTH_SHIFT) & RingLayout.LENGTH_MASK;
        if ((int) commit != header || Raw.getLong(slot + RingLayout.SLOT_WORD) != word || length > capacity) return -1;
        if (length > RingLayout.SLOT_INLINE_BYTES) return takeLonger(slot, target, offset, length);
        Raw.copyTo(slot + RingLayout.SLOT_PAYLOAD, target, offset, length);
        if (++nextSlot >= releaseAtSlot) release();
        return length;
    }

    /**
     * Pauses for a few microseconds on catching up with a fast one-way stream, and tells whether frames came meanwhile.
     * A reader right behind its writer keeps pulling away the lines that the writer is about to fill, which slows both.
     * A reply, or a pause that brought little, shows that latency counts instead.
     */
    private boolean fallBehind() {
        if (nextSlot < pauseFrom || taker == null) return false;
        long sent = taker.framesSent();
        if (sent != sentAtLastLook) {
            sentAtLastLook = sent;
            pauseFrom = nextSlot + STREAM_SLOTS;
            return false;
        }
        long start = System.nanoTime();
        while (System.nanoTime() - start < PAUSE_NANOS) Thread.onSpinWait();
        long ahead = (nextSlot + FAST_SLOTS) & -2L;
        if (!isCommitted(Raw.getAcquire(addressOf(ahead)), ahead)) pauseFrom = nextSlot + STREAM_SLOTS;
        return hasFrame();
    }

    private boolean awaitFrame(long slot) {
        for (int spins = 0; spins < TAKE_SPINS; spins++) {
            if (isCommitted(Raw.getAcquire(slot))) return true;
        }
        return false;
    }

    private int takeLonger(long slot, MemorySegment target, long offset, int length) {
        if (length > maxPayload) return -1;
        if (length <= RingLayout.INLINE_BYTES) {
            MemorySegment.copy(Raw.ALL, slot + RingLayout.SLOT_PAYLOAD, target, offset, length);
        } else {
            long start = RingLayout.dataStart(nextData, length, dataBytes);
            MemorySegment.copy(Raw.ALL, data + (start & (dataBytes - 1)), target, offset, length);
            takeData(length);
        }
        advance(length);
        releaseIfDue();
        return length;
    }

    // A payload that claims a line from its second slot reads on into the mapping, which the data area follows.
    private void advance(int length) {
        nextSlot += length > RingLayout.SLOT_INLINE_BYTES && length <= RingLayout.INLINE_BYTES ? 2 : 1;
    }

    // Releasing in steps keeps a waiting writer from pulling the reader's line away after every frame.
    private void releaseIfDue() {
        if (nextSlot >= releaseAtSlot || nextData - dataReleased >= dataBytes >> 4) release();
    }

    private long takeData(int length) {
        long start = RingLayout.dataStart(nextData, length, dataBytes);
        nextData = Raw.alignUp(start + length, RingLayout.LINE_BYTES);
        return data + (start & (dataBytes - 1));
    }

    private int refuse(int length) {
        broken = true;
        peer.lost("it wrote a frame of " + length + " bytes into a ring that takes " + maxPayload);
        return 0;
    }

    private long slotAddress() {
        return addressOf(nextSlot);
    }

    private long addressOf(long position) {
        return Raw.ranged(base + RingLayout.FIRST_SLOT + (position & (slots - 1)) * RingLayout.SLOT_BYTES);
    }

    private boolean isCommitted(long commit) {
        return isCommitted(commit, nextSlot);
    }

    private boolean isCommitted(long commit, long position) {
        return (byte) (commit >>> RingLayout.LAP_SHIFT) == (byte) ((position >>> lapShift) + 1);
    }

    private void release() {
        releaseAtSlot = nextSlot + slots / 8;
        dataReleased = nextData;
        Raw.putRelease(base + RingLayout.DATA_RELEASED, nextData);
        Raw.putRelease(base + RingLayout.SLOTS_RELEASED, nextSlot);
        long flag = base + RingLayout.WRITER_WAITS;
        if (Raw.getAcquire(flag) != 0 && Raw.getAndSet(flag, 0) != 0) wakeWriter.run();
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
        if (taker != null) taker.attach(this);
        return this;
    }
}
