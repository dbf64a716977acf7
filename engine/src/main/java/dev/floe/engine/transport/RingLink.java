package dev.floe.engine.transport;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The sending end of a ring. */
public final class RingLink implements Link {
    private final long base;
    private final long data;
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
        slots = layout.slots();
        lapShift = Integer.numberOfTrailingZeros(slots);
        dataBytes = layout.dataBytes();
        maxPayload = layout.maxPayload();
        slotLimit = slots;
        dataLimit = dataBytes;
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment payload, long offset, int length, boolean more) {
        full = !write(header, word, payload, offset, length);
        if (full) return Outcome.FULL;
        // A fence between the commit and this load would cost more than the rest of a send. The reader makes up for
        // the wake-up that can be missed: its first sleep is short.
        long sleeps = base + RingLayout.READER_SLEEPS;
        if (Raw.getAcquire(sleeps) != 0 && Raw.getAndSet(sleeps, 0) != 0) wakeReader.run();
        return Outcome.SENT;
    }

    private boolean write(int header, long word, MemorySegment payload, long offset, int length) {
        // Room for a filler and a whole line.
        if (nextSlot + 3 > slotLimit && !(refreshLimits() && nextSlot + 3 <= slotLimit)) return false;
        boolean wide = length > RingLayout.SLOT_INLINE_BYTES && length <= RingLayout.INLINE_BYTES;
        if (wide && (nextSlot & 1) != 0) commit(slotAddress(), 0, RingLayout.FILLER_LENGTH, 1);
        long slot = slotAddress();
        if ((nextSlot & 1) == 0)
            Raw.putLong(slot + RingLayout.SLOT_BYTES, (nextSlot >>> lapShift) << RingLayout.LAP_SHIFT);
        if (length <= RingLayout.INLINE_BYTES) {
            Raw.copy(payload, offset, Raw.ALL, slot + RingLayout.SLOT_PAYLOAD, length);
        } else if (!writeData(payload, offset, length)) {
            return false;
        }
        Raw.putLong(slot + RingLayout.SLOT_WORD, word);
        commit(slot, header, length, wide ? 2 : 1);
        return true;
    }

    private long slotAddress() {
        return base + RingLayout.FIRST_SLOT + (nextSlot & (slots - 1)) * RingLayout.SLOT_BYTES;
    }

    private void commit(long slot, int header, int length, int slotsTaken) {
        long position = nextSlot;
        long lap = (position >>> lapShift) + 1;
        nextSlot = position + slotsTaken;
        Raw.putRelease(
                slot,
                lap << RingLayout.LAP_SHIFT
                        | (long) length << RingLayout.LENGTH_SHIFT
                        | Integer.toUnsignedLong(header));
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
