package dev.floe.engine.schema;

import dev.floe.engine.os.Raw;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/** A column of UTF-8 text. Change it only while its row is not published. */
public record TextColumn(String name, int offset, int bytes) implements Column {
    private static final byte[] ELLIPSIS = {'.', '.', '.'};

    /** Text that does not fit is cut at a character, and ends with three dots. */
    public void set(long row, String text) {
        byte[] encoded = text.replace('\0', ' ').getBytes(StandardCharsets.UTF_8);
        set(row, encoded, encoded.length);
    }

    /** Writes encoded text without allocating. */
    public void set(long row, byte[] encoded, int length) {
        long start = row + offset;
        int kept = length;
        if (length >= bytes) {
            kept = bytes - 1 - ELLIPSIS.length;
            while (kept > 0 && (encoded[kept] & 0xc0) == 0x80) kept--;
        }
        MemorySegment.copy(encoded, 0, Raw.ALL, ValueLayout.JAVA_BYTE, start, kept);
        if (kept < length) {
            MemorySegment.copy(ELLIPSIS, 0, Raw.ALL, ValueLayout.JAVA_BYTE, start + kept, ELLIPSIS.length);
            kept += ELLIPSIS.length;
        }
        Raw.ALL.set(ValueLayout.JAVA_BYTE, start + kept, (byte) 0);
    }
}
