package dev.floe.engine.transport;

import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.Text;
import dev.floe.engine.spi.Link;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The memory of a ring from one writer to one reader.
 *
 * <pre>
 * 0     slots released    8 data bytes released    16 the writer waits for room      (the reader's line)
 * 128   the reader sleeps                                                            (read for every frame)
 * 256   slots of 64 bytes: a commit word, the frame's word, and a payload of up to 48 bytes
 * then  the data area, which holds longer payloads one after another
 * </pre>
 *
 * <p>The commit word holds the header, the payload's length and the number of the lap. A small frame is thus one cache
 * line, and slots need no clearing: old payloads never lie where a commit word is looked for.
 *
 * @param slots a power of two
 * @param dataBytes a power of two
 */
public record RingLayout(int slots, int dataBytes) {
    public static final int MIN_DATA_BYTES = 16 << 10;
    public static final int MAX_DATA_BYTES = 64 << 20;

    static final int SLOTS_RELEASED = 0;
    static final int DATA_RELEASED = 8;
    static final int WRITER_WAITS = 16;
    static final int READER_SLEEPS = 128;
    static final int FIRST_SLOT = 256;
    static final int SLOT_BYTES = 64;
    static final int SLOT_WORD = 8;
    static final int SLOT_PAYLOAD = 16;
    static final int INLINE_BYTES = SLOT_BYTES - SLOT_PAYLOAD;
    static final int LENGTH_SHIFT = 32;
    static final int LENGTH_MASK = 0xff_ffff;
    static final int LAP_SHIFT = 56;

    /** The layout whose data area is the largest power of two within the given size. */
    public static RingLayout of(long dataBytes) {
        int data = Integer.highestOneBit(Math.clamp(dataBytes, MIN_DATA_BYTES, MAX_DATA_BYTES));
        return new RingLayout(Math.min(1024, data / 256), data);
    }

    public long totalBytes() {
        return Raw.alignUp(dataOffset() + dataBytes, Platform.PAGE_ALIGNMENT);
    }

    /** Small enough that several frames are in flight, so that writer and reader copy at the same time. */
    public int maxPayload() {
        return Math.min(dataBytes / 8, Link.PAYLOAD_LIMIT);
    }

    /** The limits, as a device's attributes. */
    public Map<String, String> describe() {
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("ring per peer", Text.bytes(totalBytes()) + ", " + slots + " slots");
        attributes.put("max inline frame", Text.bytes(INLINE_BYTES));
        attributes.put("max eager frame", Text.bytes(maxPayload()));
        return attributes;
    }

    long dataOffset() {
        return Raw.alignUp(FIRST_SLOT + (long) slots * SLOT_BYTES, 4096);
    }

    /** Where a payload starts: at {@code position}, or at the next lap if it would run over the area's end. */
    static long dataStart(long position, int length, int dataBytes) {
        long room = dataBytes - (position & (dataBytes - 1));
        return length <= room ? position : position + room;
    }
}
