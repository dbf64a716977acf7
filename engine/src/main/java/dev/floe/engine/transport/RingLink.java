package dev.floe.engine.transport;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The sending end of a ring. */
public final class RingLink implements Link {
    private static final int CLAIM_SLOTS = 32;

    private final long base;
    private final long data;
    private final long firstSlot;
    private final long slotMask;
    private final int slots;
    private final int lapShift;
    private final int dataBytes;
    private final int maxPayload;
    private final Runnable wakeReader;
    private boolean full;
    private long nextSlot;
    private long nextData;
    // The reader's line is fetched only when these say that the ring is full.
    private long slotLimit;
    private long dataLimit;

    public RingLink(long address, RingLayout layout, Runnable wakeReader) {
        this.wakeReader = wakeReader;
        base = address;
        data = address + layout.dataOffset();
        firstSlot = address + RingLayout.FIRST_SLOT;
        slotMask = layout.slots() - 1L;
        slots = layout.slots();
        lapShift = Integer.numberOfTrailingZeros(slots);
        dataBytes = layout.dataBytes();
        maxPayload = layout.maxPayload();
        slotLimit = slots;
        dataLimit = dataBytes;
    }

    @Override
    public int maxPayload() {
        return Math.min(maxPayload, RingLayout.MOST_EAGER_BYTES);
    }

    @Override
    public int maxBulkPayload() {
        return maxPayload;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment payload, long offset, int length, boolean more) {
        full = !write(header, word, payload, offset, length);
        return full ? Outcome.FULL : Outcome.SENT;
    }

    /** Sends one frame, or gives false if there is no room. Unlike {@link #send} it asks for no wake-up then. */
    public boolean write(int header, long word, MemorySegment payload, long offset, int length) {
        long position = nextSlot;
        // Room for a filler and a whole line.
        if (position + 3 > slotLimit && !(refreshLimits() && position + 3 <= slotLimit)) return false;
        if (length > RingLayout.SLOT_INLINE_BYTES) return writeLonger(header, word, payload, offset, length);
        long slot = openSlot(position);
        Raw.copyFrom(payload, offset, slot + RingLayout.SLOT_PAYLOAD, length);
        commit(slot, position, header, word, length);
        if ((position & (CLAIM_SLOTS - 1)) == 0) claimAhead(position + CLAIM_SLOTS);
        return true;
    }

    // Java has no prefetch for writing. Stores to a run of free lines take them from the reader's cache all at once,
    // where the frames themselves would wait for each line in turn.
    private void claimAhead(long position) {
        if (position + CLAIM_SLOTS > slotLimit) return;
        long first = Raw.ranged(firstSlot + (position & slotMask) * RingLayout.SLOT_BYTES);
        for (int at = 0; at < CLAIM_SLOTS * RingLayout.SLOT_BYTES; at += RingLayout.LINE_BYTES) {
            Raw.putLong(first + at + RingLayout.SLOT_WORD, 0);
        }
    }

    private boolean writeLonger(int header, long word, MemorySegment payload, long offset, int length) {
        if (length > RingLayout.INLINE_BYTES) {
            if (!writeData(payload, offset, length)) return false;
            commit(openSlot(nextSlot), nextSlot, header, word, length);
            return true;
        }
        if ((nextSlot & 1) != 0) commit(openSlot(nextSlot), nextSlot, 0, 0, RingLayout.FILLER_LENGTH);
        long slot = openSlot(nextSlot);
        MemorySegment.copy(payload, offset, Raw.ALL, slot + RingLayout.SLOT_PAYLOAD, length);
        commit(slot, nextSlot, header, word, length);
        nextSlot++;
        return true;
    }

    // The line's second commit word gets the previous lap. In the second slot itself that changes nothing.
    private long openSlot(long position) {
        long slot = Raw.ranged(firstSlot + (position & slotMask) * RingLayout.SLOT_BYTES);
        Raw.putLong(Raw.ranged(slot | RingLayout.SLOT_BYTES), (position >>> lapShift) << RingLayout.LAP_SHIFT);
        return slot;
    }

    private void commit(long slot, long position, int header, long word, int length) {
        long sleeps = Raw.ranged(base) + RingLayout.READER_SLEEPS;
        long lap = (position >>> lapShift) + 1;
        nextSlot = position + 1;
        Raw.putLong(slot + RingLayout.SLOT_WORD, word);
        Raw.putRelease(
                slot,
                lap << RingLayout.LAP_SHIFT
                        | (long) length << RingLayout.LENGTH_SHIFT
                        | Integer.toUnsignedLong(header));
        // A fence between the commit and this load would cost more than the rest of a send. The reader makes up for
        // the wake-up that can be missed: its first sleep is short.
        if (Raw.getAcquire(sleeps) != 0 && Raw.getAndSet(sleeps, 0) != 0) wakeReader.run();
    }

    private boolean writeData(MemorySegment payload, long offset, int length) {
        Objects.checkIndex(length, maxPayload + 1);
        long start = RingLayout.dataStart(nextData, length, dataBytes);
        long end = Raw.alignUp(start + length, RingLayout.LINE_BYTES);
        if (end > dataLimit && !(refreshLimits() && end <= dataLimit)) return false;
        MemorySegment.copy(payload, offset, Raw.ALL, data + (start & (dataBytes - 1)), length);
        nextData = end;
        return true;
    }

    /** Tells whether the reader has released anything since the last look. */
    private boolean refreshLimits() {
        long before = slotLimit + dataLimit;
        slotLimit = Raw.getAcquire(base + RingLayout.SLOTS_RELEASED) + slots;
        dataLimit = Raw.getAcquire(base + RingLayout.DATA_RELEASED) + dataBytes;
        return slotLimit + dataLimit != before;
    }

    /** If the ring was full, asks for a wake-up when there is room. False if there is room already. */
    public boolean arm() {
        if (!full) return true;
        Raw.getAndSet(base + RingLayout.WRITER_WAITS, 1);
        return !refreshLimits();
    }
}
