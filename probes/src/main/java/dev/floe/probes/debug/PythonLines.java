package dev.floe.probes.debug;

import java.nio.ByteBuffer;

/** Decodes CPython's three formats of line table. Each gives the line as a distance from the function's first. */
final class PythonLines {
    private static final int NO_LINE = -128;

    private PythonLines() {}

    /** Takes the instruction's offset in bytes. */
    static int at(int minor, ByteBuffer table, long offset) {
        if (minor >= 11) return inLocations(table, offset);
        return minor == 10 ? inRanges(table, offset) : inSteps(table, offset);
    }

    // Pairs of steps, in bytes and in lines, to where the next line begins.
    private static int inSteps(ByteBuffer table, long offset) {
        int line = 0;
        for (int start = 0; table.remaining() >= 2; line += table.get()) {
            start += Byte.toUnsignedInt(table.get());
            if (start > offset) break;
        }
        return line;
    }

    // Pairs of a range's length and the step to its line.
    private static int inRanges(ByteBuffer table, long offset) {
        int line = 0;
        for (int end = 0; end <= offset && table.remaining() >= 2; ) {
            end += Byte.toUnsignedInt(table.get());
            int step = table.get();
            if (step != NO_LINE) line += step;
        }
        return line;
    }

    // Only an entry's first byte has its top bit set. It holds a kind, and how many instructions the entry covers.
    private static int inLocations(ByteBuffer table, long offset) {
        int line = 0;
        for (int end = 0; end <= offset && table.hasRemaining(); ) {
            int first = table.get();
            if (first >= 0) continue;
            end += 2 * ((first & 7) + 1);
            int kind = (first >> 3) & 15;
            if (kind == 11 || kind == 12) line += kind - 10;
            if (kind == 13 || kind == 14) line += signedNumber(table);
        }
        return line;
    }

    private static int signedNumber(ByteBuffer table) {
        int number = 0;
        for (int shift = 0; table.hasRemaining(); shift += 6) {
            int part = table.get();
            number |= (part & 63) << shift;
            if ((part & 64) == 0) break;
        }
        return (number & 1) == 0 ? number >> 1 : -(number >> 1);
    }
}
