package dev.floe.engine.datatype;

import dev.floe.engine.datatype.Datatype.Field;
import dev.floe.engine.text.Text;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;

/** Checks a type against a segment in constant time, and on failure finds the first value that lies outside it. */
final class Fit {
    private final BigInteger segmentSize;
    private final StringBuilder path = new StringBuilder();
    // The origin of the part that the search has reached. A bad type may put it beyond the range of a long.
    private BigInteger origin;

    private Fit(long origin, long segmentSize) {
        this.origin = BigInteger.valueOf(origin);
        this.segmentSize = BigInteger.valueOf(segmentSize);
    }

    static void require(Datatype type, long origin, MemorySegment segment) {
        Bounds bounds = type.bounds;
        long segmentSize = segment.byteSize();
        if (bounds.size() == 0) return;
        long start = origin + bounds.low();
        boolean overflowed = ((origin ^ start) & (bounds.low() ^ start)) < 0;
        if (!overflowed && start >= 0 && start <= segmentSize - type.trueExtent()) return;
        throw new IllegalArgumentException(new Fit(origin, segmentSize).explain(type, segment));
    }

    private String explain(Datatype type, MemorySegment segment) {
        BigInteger start = origin.add(BigInteger.valueOf(type.bounds.low()));
        BigInteger end = origin.add(BigInteger.valueOf(type.bounds.high()));
        Datatype value = descend(type);
        String what = path.isEmpty() ? "the " + value.name() : "field " + path + " (" + value.name() + ")";
        // A stray pointer in a type is easier to know by its address than by its offset.
        long address = segment.address() + origin.longValue();
        String where = segment.isNative() ? " That is address 0x" + Long.toHexString(address) + "." : "";
        return "The datatype does not fit its segment: " + Text.printable(what) + " takes "
                + Text.count(value.size(), "byte") + " at offset " + origin + ", but the segment has "
                + Text.count(segmentSize.longValue(), "byte") + "." + where + " The data spans offsets " + start
                + " to " + end
                + (start.signum() < 0
                        ? ": pass an origin that puts it inside the segment, or correct the type."
                        : ": pass a larger segment or a smaller count, or correct the type.");
    }

    private Datatype descend(Datatype type) {
        return switch (type.shape) {
            case Shape.Value _ -> type;
            case Shape.Moved moved -> {
                origin = at(moved.offset());
                yield descend(moved.type());
            }
            case Shape.Repeated repeated -> descend(enter(repeated));
            case Shape.Listed listed -> descend(enter(listed.fields()));
        };
    }

    private Datatype enter(List<Field> fields) {
        int index = 0;
        while (fits(
                Shape.Listed.values(fields.get(index)).measure(),
                fields.get(index).offset())) index++;
        Field field = fields.get(index);
        if (!path.isEmpty()) path.append('.');
        path.append(field.name().isEmpty() ? "#" + index : field.name());
        origin = at(field.offset());
        return field.count() == 1 ? field.type() : enter(Shape.Listed.values(field));
    }

    /** Bisects for the shortest prefix of the elements that does not fit. */
    private Datatype enter(Shape.Repeated repeated) {
        long fitting = 0;
        long failing = repeated.count();
        while (failing - fitting > 1) {
            long middle = fitting + (failing - fitting) / 2;
            if (fits(repeated.element().bounds.repeated(middle, repeated.stride()), 0)) fitting = middle;
            else failing = middle;
        }
        path.append('[').append(fitting).append(']');
        origin = at(fitting * repeated.stride());
        return repeated.element();
    }

    private boolean fits(Bounds bounds, long offset) {
        if (bounds.size() == 0) return true;
        return at(offset + bounds.low()).signum() >= 0
                && at(offset + bounds.high()).compareTo(segmentSize) <= 0;
    }

    private BigInteger at(long offset) {
        return origin.add(BigInteger.valueOf(offset));
    }
}
