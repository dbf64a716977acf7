package dev.floe.engine.memory.guard;

import dev.floe.engine.os.Raw;
import dev.floe.engine.text.Text;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The byte patterns that guards leave in memory which nobody may write. */
public enum Canary {
    RED_ZONE(0xfb),
    POISON(0xdd);

    /** The least length of a red zone. */
    public static final int ZONE_BYTES = 64;

    private final byte value;
    private final long word;

    /** The addresses from the first changed byte to just past the last. */
    record Damage(long start, long end) {
        private static final int SHOWN_BYTES = 16;

        /** Gives {@code 8 bytes at offsets 64 to 71 (now 00 00 ...)}, counted from an address. */
        String describe(long origin) {
            long length = end - start;
            byte[] shown = Raw.ALL.asSlice(start, Math.min(length, SHOWN_BYTES)).toArray(ValueLayout.JAVA_BYTE);
            String place = length == 1
                    ? "offset " + (start - origin)
                    : "offsets " + (start - origin) + " to " + (end - 1 - origin);
            return Text.count(length, "byte") + " at " + place + " (now "
                    + HexFormat.ofDelimiter(" ").formatHex(shown) + (length > SHOWN_BYTES ? " ...)" : ")");
        }
    }

    Canary(int value) {
        this.value = (byte) value;
        word = value * 0x0101010101010101L;
    }

    public void fill(long address, long bytes) {
        Raw.ALL.asSlice(address, bytes).fill(value);
    }

    public boolean covers(long address, long bytes) {
        if (bytes < Long.BYTES) return firstChange(address, address + bytes) == address + bytes;
        long lastWord = address + bytes - Long.BYTES;
        long changes = Raw.getLong(lastWord) ^ word;
        for (long at = address; at < lastWord; at += Long.BYTES) changes |= Raw.getLong(at) ^ word;
        return changes == 0;
    }

    @Nullable
    Damage findDamage(long address, long bytes) {
        if (covers(address, bytes)) return null;
        long end = address + bytes;
        long start = firstChange(address, end);
        while (end > start && Raw.ALL.get(ValueLayout.JAVA_BYTE, end - 1) == value) end--;
        return new Damage(start, end);
    }

    private long firstChange(long start, long end) {
        long at = start;
        while (at < end && Raw.ALL.get(ValueLayout.JAVA_BYTE, at) == value) at++;
        return at;
    }
}
