package dev.floe.engine.ring;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Set;

/** The sending end of a ring. */
public final class RingLink implements Link {
    // The copy of a longer payload asks for enough lines at once by itself.
    private static final int MAX_BYTES_TO_CLAIM_FOR = 256;
    private static final int CLAIM_BYTES = 1024;

    private final RingLayout layout;
    private final long base;
    private final long data;
    private final int dataBytes;
    private final int maxPayload;
    private final int maxFastPayload;
    private final Runnable wakeReader;
    private boolean full;
    // Whether this run held answers, which are too far apart for a claim to pay.
    private boolean answers;
    // The addresses of the next slot and of its run's end, the run's lap, and the number of the slot after the run.
    private long next;
    private long runEnd;
    private long lap;
    private long afterRun;
    private long nextData;
    private long dataClaimed;
    // The reader's line is fetched only when these say that the ring is full.
    private long slotLimit;
    private long dataLimit;

    public RingLink(long address, RingLayout layout, Runnable wakeReader) {
        this.layout = layout;
        this.wakeReader = wakeReader;
        base = address;
        data = address + layout.dataOffset();
        dataBytes = layout.dataBytes();
        maxPayload = layout.maxPayload();
        maxFastPayload = Math.min(maxPayload, RingLayout.MAX_FAST_BYTES);
        slotLimit = layout.slots();
        dataLimit = dataBytes;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.SHARED_MEMORY);
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment payload, long offset, int length, boolean more) {
        full = !(length > RingLayout.SLOT_INLINE_BYTES
                ? writeLonger(header, word, payload, offset, Objects.checkIndex(length, maxPayload + 1))
                : writeShort(header, word, payload, offset, length));
        return full ? Outcome.FULL : Outcome.SENT;
    }

    /**
     * Sends one frame, or gives false if there is no room or it is too long for a fast path. Unlike {@link #send}
     * it asks for no wake-up then.
     */
    public boolean write(int header, long word, MemorySegment payload, long offset, long length) {
        if (length <= RingLayout.SLOT_INLINE_BYTES) return writeShort(header, word, payload, offset, length);
        return length <= maxFastPayload && writeLonger(header, word, payload, offset, (int) length);
    }

    private boolean writeLonger(int header, long word, MemorySegment payload, long offset, int length) {
        return length <= RingLayout.INLINE_BYTES
                ? writeLine(header, word, payload, offset, length)
                : writeData(header, word, payload, offset, length);
    }

    private boolean writeShort(int header, long word, MemorySegment payload, long offset, long length) {
        if (next == runEnd && !beginRun()) return false;
        long slot = openSlot();
        Raw.copyFrom(payload, offset, slot + RingLayout.SLOT_PAYLOAD, length);
        commit(slot, header, word, length);
        return true;
    }

    private boolean writeLine(int header, long word, MemorySegment payload, long offset, int length) {
        if ((next & RingLayout.SLOT_BYTES) != 0) commit(openSlot(), 0, 0, RingLayout.FILLER_LENGTH);
        if (next == runEnd && !beginRun()) return false;
        long slot = openSlot();
        MemorySegment.copy(payload, offset, Raw.ALL, slot + RingLayout.SLOT_PAYLOAD, length);
        commit(slot, header, word, length);
        next += RingLayout.SLOT_BYTES;
        return true;
    }

    private boolean writeData(int header, long word, MemorySegment payload, long offset, int length) {
        if (next == runEnd && !beginRun()) return false;
        long start = RingLayout.dataStart(nextData, length, dataBytes);
        long end = Raw.alignUp(start + length, RingLayout.LINE_BYTES);
        if (end > dataLimit && !(refreshLimits() && end <= dataLimit)) return false;
        MemorySegment.copy(payload, offset, Raw.ALL, Raw.ranged(data + (start & (dataBytes - 1))), length);
        nextData = end;
        commit(openSlot(), header, word, length);
        if (dataClaimed < end + CLAIM_BYTES && length <= MAX_BYTES_TO_CLAIM_FOR && !answers) claimData();
        return true;
    }

    private boolean beginRun() {
        long end = afterRun + layout.runSlots();
        if (end > slotLimit && !(refreshLimits() && end <= slotLimit)) return false;
        next = base + layout.slotOffset(afterRun);
        runEnd = next + layout.runBytes();
        lap = layout.lap(afterRun);
        afterRun = end;
        if (!answers && end + layout.runSlots() <= slotLimit) claim(base + layout.slotOffset(end), layout.runBytes());
        answers = false;
        return true;
    }

    // Java has no prefetch for writing. Stores to a run of free lines take them from the reader's cache all at once,
    // where the frames themselves would wait for each line in turn.
    private static void claim(long start, int bytes) {
        for (int at = 0; at < bytes; at += RingLayout.LINE_BYTES) {
            Raw.putLong(Raw.ranged(start) + at + RingLayout.SLOT_WORD, 0);
        }
    }

    /** Starts to fetch the next slot's line, so that it travels while the frame for it is being made. */
    public void claimNext() {
        answers = true;
        if (next != runEnd) Raw.putLong(Raw.ranged(next) + RingLayout.SLOT_WORD, 0);
    }

    // The line's second commit word gets another lap. In the second slot itself that changes nothing.
    private long openSlot() {
        long slot = Raw.rangedWord(next);
        Raw.putLong(Raw.ranged(slot | RingLayout.SLOT_BYTES), ~lap);
        return slot;
    }

    private void commit(long slot, int header, long word, long length) {
        next = slot + RingLayout.SLOT_BYTES;
        Raw.putLong(slot + RingLayout.SLOT_WORD, word);
        Raw.putRelease(slot, RingLayout.commitWord(lap, header, length));
        // A fence between the commit and this load would cost more than the rest of a send. The reader makes up for
        // the wake-up that can be missed: its first sleep is short.
        if (Raw.getAcquire(Raw.rangedWord(base) + RingLayout.READER_SLEEPS) != 0) wake();
    }

    private void wake() {
        if (Raw.getAndSet(base + RingLayout.READER_SLEEPS, 0) != 0) wakeReader.run();
    }

    private void claimData() {
        long from = Math.max(dataClaimed, Raw.alignUp(nextData, CLAIM_BYTES));
        if (from + CLAIM_BYTES > dataLimit) return;
        claim(data + (from & (dataBytes - 1)), CLAIM_BYTES);
        dataClaimed = from + CLAIM_BYTES;
    }

    /** Tells whether the reader has released anything since the last look. */
    private boolean refreshLimits() {
        long before = slotLimit + dataLimit;
        slotLimit = Raw.getAcquire(base + RingLayout.SLOTS_RELEASED) + layout.slots();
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
