package dev.floe.engine.datatype;

import dev.floe.engine.api.Payload;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Says where the bytes of a value lie, relative to an origin, and in which order they travel. Size, bounds and extent
 * follow the MPI standard. Bytes are copied as they are, never converted.
 *
 * <p>Strides and offsets may be zero, negative or unaligned, and blocks may be empty. A factory throws
 * {@link IllegalArgumentException} for a negative count, for nesting more than 64 deep, and when a size or
 * a bound does not fit a {@code long}.
 *
 * <p>A datatype is immutable and safe on any thread. It needs no commit and no release, and keeps no array or list that
 * it was given.
 */
public final class Datatype {
    // How many factories may be applied one on top of another.
    static final int MAX_DEPTH = 64;

    /** One byte. */
    public static final Datatype BYTE = of(ValueLayout.JAVA_BYTE);

    /** A boolean, in one byte. */
    public static final Datatype BOOLEAN = of(ValueLayout.JAVA_BOOLEAN);

    /** A Java char, of two bytes. */
    public static final Datatype CHAR = of(ValueLayout.JAVA_CHAR);

    /** A 16-bit integer. */
    public static final Datatype SHORT = of(ValueLayout.JAVA_SHORT);

    /** A 32-bit integer. */
    public static final Datatype INT = of(ValueLayout.JAVA_INT);

    /** A 64-bit integer. */
    public static final Datatype LONG = of(ValueLayout.JAVA_LONG);

    /** A 32-bit floating-point number. */
    public static final Datatype FLOAT = of(ValueLayout.JAVA_FLOAT);

    /** A 64-bit floating-point number. */
    public static final Datatype DOUBLE = of(ValueLayout.JAVA_DOUBLE);

    /**
     * A member of a {@linkplain #struct struct}.
     *
     * @param name what errors call it; may be empty
     * @param offset where its origin lies, in bytes from the struct's
     * @param count how many values it has, one extent of their type apart
     * @param type the type of those values
     */
    public record Field(String name, long offset, long count, Datatype type) {
        /** Checks that the count is not negative. */
        public Field {
            Objects.requireNonNull(name, "name");
            Objects.requireNonNull(type, "type");
            if (count < 0) throw negative("length of " + (name.isEmpty() ? "a block" : "field " + name), count);
        }

        /** A member that is one value. */
        public Field(String name, long offset, Datatype type) {
            this(name, offset, 1, type);
        }
    }

    final Shape shape;
    final Bounds bounds;
    final Plan.Placed plan;
    private final String name;
    private final int depth;

    private Datatype(String name, int depth, Shape shape) {
        this(name, depth, shape, measure(name, shape));
    }

    private Datatype(String name, int depth, Shape shape, Bounds bounds) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("This " + name + " would nest datatypes " + depth
                    + " deep, and the limit is " + MAX_DEPTH + ". Put more fields in one struct.");
        }
        this.name = name;
        this.depth = depth;
        this.shape = shape;
        this.bounds = bounds;
        plan = shape.compile();
    }

    /**
     * The type of a layout, with its size as the extent. Padding is not sent, a union is sent whole, and members keep
     * their names.
     */
    public static Datatype of(MemoryLayout layout) {
        return Layouts.convert(layout, 0);
    }

    static Datatype value(String name, long size, long alignment) {
        return new Datatype(name, 0, new Shape.Value(size, alignment));
    }

    /** {@code count} elements, one extent apart. */
    public static Datatype contiguous(long count, Datatype element) {
        return new Datatype("contiguous", element.depth + 1, repeat("count", count, element.extent(), element));
    }

    /** {@code count} blocks of {@code blockLength} elements, whose starts are {@code stride} extents apart. */
    public static Datatype vector(long count, long blockLength, long stride, Datatype element) {
        return strided("vector", count, blockLength, scale("vector", stride, element.extent()), element);
    }

    /** As {@link #vector}, with the stride in bytes. */
    public static Datatype hvector(long count, long blockLength, long strideBytes, Datatype element) {
        return strided("hvector", count, blockLength, strideBytes, element);
    }

    private static Datatype strided(String name, long count, long blockLength, long strideBytes, Datatype element) {
        Datatype block = blockLength == 1
                ? element
                : new Datatype(name, element.depth, repeat("block length", blockLength, element.extent(), element));
        return new Datatype(name, element.depth + 1, repeat("count", count, strideBytes, block));
    }

    /** Blocks of the given numbers of elements, each at its own displacement, which is counted in extents. */
    public static Datatype indexed(long[] blockLengths, long[] displacements, Datatype element) {
        return blocks("indexed", blockLengths, displacements, element.extent(), element);
    }

    /** As {@link #indexed}, with the displacements in bytes. */
    public static Datatype hindexed(long[] blockLengths, long[] byteDisplacements, Datatype element) {
        return blocks("hindexed", blockLengths, byteDisplacements, 1, element);
    }

    private static Datatype blocks(String name, long[] lengths, long[] displacements, long unit, Datatype element) {
        if (lengths.length != displacements.length) {
            throw new IllegalArgumentException("An " + name + " type needs one displacement for each block, but has "
                    + displacements.length + " for " + lengths.length + ".");
        }
        List<Field> fields = new ArrayList<>(lengths.length);
        for (int i = 0; i < lengths.length; i++) {
            fields.add(new Field("", scale(name, displacements[i], unit), lengths[i], element));
        }
        return new Datatype(name, element.depth + 1, new Shape.Listed(fields));
    }

    /** Fields of any types, which travel in the order given. */
    public static Datatype struct(Field... fields) {
        return struct(List.of(fields));
    }

    /** As {@link #struct(Field...)}. */
    public static Datatype struct(List<Field> fields) {
        List<Field> kept = List.copyOf(fields);
        int deepest = 0;
        for (Field field : kept) deepest = Math.max(deepest, field.type().depth);
        return new Datatype("struct", deepest + 1, new Shape.Listed(kept));
    }

    /**
     * A box of {@code subsizes} elements from {@code starts} on, in an array of {@code sizes} elements whose last index
     * varies fastest. Reverse all three for Fortran's order. Its bounds are those of the whole array, and each
     * dimension counts as one level of nesting.
     */
    public static Datatype subarray(long[] sizes, long[] subsizes, long[] starts, Datatype element) {
        checkBox(sizes, subsizes, starts);
        Datatype box = element;
        long stride = element.extent();
        long offset = 0;
        for (int i = sizes.length - 1; i >= 0; i--) {
            box = new Datatype("subarray", box.depth + 1, new Shape.Repeated(subsizes[i], stride, box));
            long outerStride = scale("subarray", sizes[i], stride);
            offset += starts[i] * stride;
            stride = outerStride;
        }
        return reframed("subarray", box.depth, new Shape.Moved(offset, box), 0, stride);
    }

    private static void checkBox(long[] sizes, long[] subsizes, long[] starts) {
        if (sizes.length == 0 || subsizes.length != sizes.length || starts.length != sizes.length) {
            throw new IllegalArgumentException("A subarray needs a size, a subsize and a start for each of at least one"
                    + " dimension, but has " + sizes.length + ", " + subsizes.length + " and " + starts.length + ".");
        }
        for (int i = 0; i < sizes.length; i++) {
            if (starts[i] < 0 || subsizes[i] < 0 || starts[i] > sizes[i] || subsizes[i] > sizes[i] - starts[i]) {
                throw new IllegalArgumentException("Dimension " + i + " of the subarray has " + sizes[i]
                        + " elements, so it cannot hold " + subsizes[i] + " from index " + starts[i] + " on.");
            }
        }
    }

    /** The same bytes with other bounds, which decide how far apart consecutive values lie. */
    public static Datatype resized(Datatype type, long lowerBound, long extent) {
        return reframed("resized " + type.name, type.depth + 1, new Shape.Moved(0, type), lowerBound, extent);
    }

    private static Datatype reframed(String name, int depth, Shape shape, long lowerBound, long extent) {
        try {
            return new Datatype(name, depth, shape, shape.measure().marked(lowerBound, extent));
        } catch (ArithmeticException e) {
            throw overflow(name, e);
        }
    }

    /** How many bytes one value sends. */
    public long size() {
        return bounds.size();
    }

    /** The offset at which a value begins: that of its lowest byte, unless it is or contains a resized type. */
    public long lowerBound() {
        return bounds.lower();
    }

    /** The distance between consecutive values: the span, padded to the strictest alignment in it, unless resized. */
    public long extent() {
        return bounds.upper() - bounds.lower();
    }

    /** The offset of the lowest byte that is sent, whatever the bounds. */
    public long trueLowerBound() {
        return bounds.low();
    }

    /** The span from the lowest byte that is sent to the highest, whatever the bounds. */
    public long trueExtent() {
        return bounds.high() - bounds.low();
    }

    /** As {@link #over(MemorySegment, long, long)}, with the origin at the start of the segment. */
    public Payload over(MemorySegment segment, long count) {
        return over(segment, 0, count);
    }

    /**
     * Lays {@code count} values over a segment, one extent apart, for sending, receiving or packing. The payload copies
     * nothing and remembers no position: keep it and use it again, on any thread that may access the segment. Packing
     * and unpacking allocate nothing. Where the type covers a byte twice, unpacking leaves the later value there.
     *
     * @param origin the first value's origin, in bytes from the start of the segment; types that reach below their
     *     origin need one above 0
     * @throws IllegalArgumentException if any byte would lie outside the segment; the message names the field, its
     *     offset and the segment's size
     */
    public Payload over(MemorySegment segment, long origin, long count) {
        Shape values = repeat("count", count, extent(), this);
        Datatype all = count == 1 ? this : new Datatype(name, depth, values);
        Fit.require(all, origin, segment);
        return new TypedPayload(segment, origin + all.plan.offset(), all.plan.plan());
    }

    String name() {
        return name;
    }

    @Override
    public String toString() {
        return name + "(size " + size() + ", lower bound " + lowerBound() + ", extent " + extent() + ")";
    }

    private static Shape repeat(String what, long count, long stride, Datatype element) {
        if (count < 0) throw negative(what, count);
        return new Shape.Repeated(count, stride, element);
    }

    private static Bounds measure(String name, Shape shape) {
        try {
            return shape.measure();
        } catch (ArithmeticException e) {
            throw overflow(name, e);
        }
    }

    private static long scale(String name, long count, long unit) {
        try {
            return Math.multiplyExact(count, unit);
        } catch (ArithmeticException e) {
            throw overflow(name, e);
        }
    }

    private static IllegalArgumentException negative(String what, long value) {
        return new IllegalArgumentException("The " + what + " is " + value + ", but cannot be negative.");
    }

    private static IllegalArgumentException overflow(String name, ArithmeticException cause) {
        return new IllegalArgumentException(
                "The size or a bound of this " + name + " does not fit in 64 bits. Check its counts, strides and"
                        + " offsets.",
                cause);
    }
}
