package dev.floe.engine.datatype;

/**
 * What MPI derives from a type map. Every method throws {@link ArithmeticException} rather than overflow.
 *
 * @param low the offset of the lowest byte of data
 * @param high the offset just after the highest
 * @param marked whether a resized type has set the bounds; data outside its markers then no longer widens them
 */
record Bounds(long size, long low, long high, long alignment, boolean marked, long lower, long upper) {
    static final Bounds EMPTY = new Bounds(0, 0, 0, 1, false, 0, 0);

    Bounds {
        long span = Math.subtractExact(high, low);
        if (!marked) {
            lower = low;
            upper = Math.addExact(high, -span & (alignment - 1));
        }
        long _ = Math.subtractExact(upper, lower);
    }

    static Bounds ofValue(long size, long alignment) {
        return size == 0 ? EMPTY : new Bounds(size, 0, size, alignment, false, 0, 0);
    }

    Bounds marked(long lowerBound, long extent) {
        return new Bounds(size, low, high, alignment, true, lowerBound, Math.addExact(lowerBound, extent));
    }

    Bounds moved(long offset) {
        return widened(size, offset, offset);
    }

    Bounds repeated(long count, long stride) {
        if (count == 0) return EMPTY;
        long last = Math.multiplyExact(count - 1, stride);
        return widened(Math.multiplyExact(count, size), Math.min(0, last), Math.max(0, last));
    }

    private Bounds widened(long newSize, long below, long above) {
        return new Bounds(
                newSize,
                size == 0 ? 0 : Math.addExact(low, below),
                size == 0 ? 0 : Math.addExact(high, above),
                alignment,
                marked,
                marked ? Math.addExact(lower, below) : 0,
                marked ? Math.addExact(upper, above) : 0);
    }

    Bounds with(Bounds other) {
        Bounds data = size == 0 ? other : this;
        Bounds otherData = other.size == 0 ? this : other;
        Bounds markers = marked ? this : other;
        Bounds otherMarkers = other.marked ? other : this;
        return new Bounds(
                Math.addExact(size, other.size),
                Math.min(data.low, otherData.low),
                Math.max(data.high, otherData.high),
                Math.max(alignment, other.alignment),
                marked || other.marked,
                Math.min(markers.lower, otherMarkers.lower),
                Math.max(markers.upper, otherMarkers.upper));
    }
}
