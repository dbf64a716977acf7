package dev.floe.engine.transport;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Peer;

/** The receiving end of a ring. It checks every length, since another process writes them. */
public final class RingReader {
    private static final int BATCH = 64;

    private final long base;
    private final long data;
    private final int slots;
    private final int lapShift;
    private final int dataBytes;
    private final int maxPayload;
    private final Peer peer;
    private final Runnable wakeWriter;
    private long nextSlot;
    private long nextData;
    private long slotsReleased;
    private long dataReleased;
    private boolean broken;

    public RingReader(long address, RingLayout layout, Peer peer, Runnable wakeWriter) {
        base = address;
        data = address + layout.dataOffset();
        slots = layout.slots();
        lapShift = Integer.numberOfTrailingZeros(slots);
        dataBytes = layout.dataBytes();
        maxPayload = layout.maxPayload();
        this.peer = peer;
        this.wakeWriter = wakeWriter;
    }

    /** How many frames were ever read. */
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
                if (length > maxPayload) return refuse(length);
                payload = takeData(length);
            }
            nextSlot++;
            count++;
            boolean more =
                    peer.receive((int) commit, Raw.getLong(slot + RingLayout.SLOT_WORD), Raw.ALL, payload, length);
            // Releasing in steps keeps a waiting writer from pulling this line away after every frame.
            if (nextSlot - slotsReleased >= slots >> 3 || nextData - dataReleased >= dataBytes >> 4) release();
            if (!more) break;
        }
        return count;
    }

    private long takeData(int length) {
        long start = RingLayout.dataStart(nextData, length, dataBytes);
        nextData = Raw.alignUp(start + length, RingLayout.SLOT_BYTES);
        return data + (start & (dataBytes - 1));
    }

    private int refuse(int length) {
        broken = true;
        peer.lost("it wrote a frame of " + length + " bytes into a ring that takes " + maxPayload);
        return 0;
    }

    private long slotAddress() {
        return base + RingLayout.FIRST_SLOT + (nextSlot & (slots - 1)) * RingLayout.SLOT_BYTES;
    }

    private boolean isCommitted(long commit) {
        return (byte) (commit >>> RingLayout.LAP_SHIFT) == (byte) ((nextSlot >>> lapShift) + 1);
    }

    private void release() {
        slotsReleased = nextSlot;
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
}
