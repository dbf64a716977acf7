package dev.floe.engine.ring;

import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import dev.floe.engine.text.Text;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The memory of a ring from one writer to one reader.
 *
 * <pre>
 * 0     slots released    8 data bytes released    16 the writer waits for room      (the reader's line)
 * 128   the reader sleeps                                                            (read for every frame)
 * 256   slots of 32 bytes: a commit word, the frame's word, and a payload of up to 16 bytes
 * then  the data area, which holds longer payloads one after another
 * </pre>
 *
 * <p>The commit word holds the header, the payload's length and the number of the lap. Two tiny frames thus share a
 * cache line, and a payload of up to 48 bytes takes both slots of one, after a filler frame if need be. The first
 * frame in a line overwrites the second slot's commit word, so an old payload is never taken for a commit and the
 * reader has nothing to clear.
 *
 * @param slots a power of two, at least 8
 * @param dataBytes a power of two, at least 1024
 */
public record RingLayout(int slots, int dataBytes) {
    public static final int MIN_DATA_BYTES = 16 << 10;
    public static final int MAX_DATA_BYTES = 64 << 20;

    /** A longer message leaves the fast paths, since its memory may allow a single copy. */
    public static final int MAX_FAST_BYTES = 16 << 10;

    static final int SLOTS_RELEASED = 0;
    static final int DATA_RELEASED = 8;
    static final int WRITER_WAITS = 16;
    static final int READER_SLEEPS = 128;
    static final int FIRST_SLOT = 256;
    public static final int LINE_BYTES = 64;
    static final int SLOT_BYTES = 32;
    static final int SLOT_WORD = 8;
    static final int SLOT_PAYLOAD = 16;
    public static final int SLOT_INLINE_BYTES = SLOT_BYTES - SLOT_PAYLOAD;
    public static final int INLINE_BYTES = LINE_BYTES - SLOT_PAYLOAD;
    static final int LENGTH_SHIFT = 32;
    public static final int LENGTH_MASK = 0xff_ffff;
    static final int FILLER_LENGTH = LENGTH_MASK;
    public static final int LAP_SHIFT = 56;
    static final long LAP_BITS = -1L << LAP_SHIFT;

    /** The layout whose data area is the largest power of two within the given size. */
    public static RingLayout of(long dataBytes) {
        int data = Integer.highestOneBit(Math.clamp(dataBytes, MIN_DATA_BYTES, MAX_DATA_BYTES));
        return new RingLayout(Math.min(2048, data / 128), data);
    }

    public long totalBytes() {
        return Raw.alignUp(dataOffset() + dataBytes, Platform.PAGE_ALIGNMENT);
    }

    /** Small enough that several frames are in flight, so that writer and reader copy at the same time. */
    public int maxPayload() {
        return Math.min(dataBytes / 4, Link.PAYLOAD_LIMIT);
    }

    /** The limits, as a device's attributes. */
    public Map<String, String> describe() {
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("ring per peer", Text.bytes(totalBytes()) + ", " + slots + " slots");
        attributes.put("max inline frame", Text.bytes(INLINE_BYTES));
        attributes.put("max eager frame", Text.bytes(maxPayload()));
        attributes.put("max bulk frame", Text.bytes(maxPayload()));
        return attributes;
    }

    /** Both ends go through the slots in runs of this many, and see to wrapping, laps and room only between two. */
    int runSlots() {
        return Math.min(32, slots / 4);
    }

    int runBytes() {
        return runSlots() * SLOT_BYTES;
    }

    /** Where the slot with this number, counted from the ring's first frame, lies. */
    public long slotOffset(long position) {
        return FIRST_SLOT + (position & (slots - 1)) * SLOT_BYTES;
    }

    /** The lap of this slot, in its place in the commit word. */
    public long lap(long position) {
        return ((position >>> Integer.numberOfTrailingZeros(slots)) + 1) << LAP_SHIFT;
    }

    public static long commitWord(long lap, int header, long length) {
        return lap | length << LENGTH_SHIFT | Integer.toUnsignedLong(header);
    }

    public long dataOffset() {
        return Raw.alignUp(FIRST_SLOT + (long) slots * SLOT_BYTES, 4096);
    }

    /** Where a payload starts: at {@code position}, or at the next lap if it would run over the area's end. */
    static long dataStart(long position, int length, int dataBytes) {
        long room = dataBytes - (position & (dataBytes - 1));
        return length <= room ? position : position + room;
    }
}
