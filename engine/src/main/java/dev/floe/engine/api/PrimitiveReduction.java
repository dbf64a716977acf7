package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.util.Locale;

/**
 * A built-in reduction. The JIT cannot tell that two segments do not overlap, and so does not vectorise a loop over
 * them. Copying blocks that fit the first-level cache into arrays, and computing there, is faster.
 */
final class PrimitiveReduction implements Reduction {
    enum Operator {
        SUM,
        PRODUCT,
        MIN,
        MAX,
        AND,
        OR,
        XOR;

        boolean isBitwise() {
            return compareTo(AND) >= 0;
        }
    }

    private static final int BLOCK_BYTES = 4096;
    private static final ValueLayout[] TYPES = {
        ValueLayout.JAVA_DOUBLE_UNALIGNED,
        ValueLayout.JAVA_LONG_UNALIGNED,
        ValueLayout.JAVA_INT_UNALIGNED,
        ValueLayout.JAVA_FLOAT_UNALIGNED,
        ValueLayout.JAVA_SHORT_UNALIGNED,
        ValueLayout.JAVA_CHAR_UNALIGNED,
        ValueLayout.JAVA_BYTE
    };
    private static final PrimitiveReduction[][] ALL = new PrimitiveReduction[TYPES.length][Operator.values().length];

    static {
        for (int type = 0; type < TYPES.length; type++) {
            for (Operator operator : Operator.values()) {
                ALL[type][operator.ordinal()] = new PrimitiveReduction(operator, TYPES[type]);
            }
        }
    }

    private record Blocks(Object into, Object from) {}

    // One for each operator and type, of which a thread uses few.
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<Blocks> blocks = new ThreadLocal<>();

    private final Operator operator;
    private final ValueLayout type;
    private final int blockLength;
    private final String name;

    private PrimitiveReduction(Operator operator, ValueLayout type) {
        this.operator = operator;
        this.type = type;
        blockLength = BLOCK_BYTES / (int) type.byteSize();
        name = operator.name().toLowerCase(Locale.ROOT) + " of " + type.carrier() + "s";
    }

    static Reduction of(Operator operator, ValueLayout type) {
        if (type.order() != ByteOrder.nativeOrder() && type.byteSize() > 1) {
            throw new IllegalArgumentException("A built-in reduction needs the machine's byte order, not "
                    + type.order() + ". Implement Reduction for other data.");
        }
        Class<?> carrier = type.carrier() == boolean.class && operator.isBitwise() ? byte.class : type.carrier();
        boolean defined = !operator.isBitwise() || (carrier != float.class && carrier != double.class);
        for (int i = 0; defined && i < TYPES.length; i++) {
            if (TYPES[i].carrier() == carrier) return ALL[i][operator.ordinal()];
        }
        throw new IllegalArgumentException("There is no '" + operator.name().toLowerCase(Locale.ROOT)
                + "' reduction of " + carrier.getSimpleName() + ". It takes "
                + (operator.isBitwise() ? "integers and booleans." : "numbers."));
    }

    @Override
    public long elementSize() {
        return type.byteSize();
    }

    @Override
    public void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count) {
        Blocks mine = blocks();
        for (long done = 0; done < count; done += blockLength) {
            int length = (int) Math.min(blockLength, count - done);
            long offset = done * type.byteSize();
            MemorySegment.copy(into, type, intoOffset + offset, mine.into(), 0, length);
            MemorySegment.copy(from, type, fromOffset + offset, mine.from(), 0, length);
            ReductionLoops.combine(operator, mine.into(), mine.from(), length);
            MemorySegment.copy(mine.into(), 0, into, type, intoOffset + offset, length);
        }
    }

    private Blocks blocks() {
        Blocks mine = blocks.get();
        if (mine == null) {
            mine = new Blocks(
                    Array.newInstance(type.carrier(), blockLength), Array.newInstance(type.carrier(), blockLength));
            blocks.set(mine);
        }
        return mine;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String toString() {
        return name;
    }
}
