package dev.floe.engine.api;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Locale;

/** A built-in reduction. Its loops work on native memory, so operands on the heap are copied there in blocks. */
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
    private static final ThreadLocal<MemorySegment> TWO_BLOCKS =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(2L * BLOCK_BYTES, 64));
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

    private final Operator operator;
    private final Class<?> type;
    private final long elementSize;
    private final String name;

    private PrimitiveReduction(Operator operator, ValueLayout type) {
        this.operator = operator;
        this.type = type.carrier();
        elementSize = type.byteSize();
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
        return elementSize;
    }

    @Override
    public void combine(MemorySegment into, long intoOffset, MemorySegment from, long fromOffset, long count) {
        long bytes = Math.multiplyExact(count, elementSize);
        if (into.isNative() && from.isNative()) {
            ReductionLoops.combine(operator, type, into, intoOffset, from, fromOffset, bytes);
            return;
        }
        // A bitwise operator is right whatever the type.
        if (!operator.isBitwise()) {
            ArraySegments.requireElements(into, type, elementSize, name);
            ArraySegments.requireElements(from, type, elementSize, name);
        }
        MemorySegment blocks = TWO_BLOCKS.get();
        for (long done = 0; done < bytes; done += BLOCK_BYTES) {
            long length = Math.min(BLOCK_BYTES, bytes - done);
            MemorySegment.copy(into, intoOffset + done, blocks, 0, length);
            MemorySegment.copy(from, fromOffset + done, blocks, BLOCK_BYTES, length);
            ReductionLoops.combine(operator, type, blocks, 0, blocks, BLOCK_BYTES, length);
            MemorySegment.copy(blocks, 0, into, intoOffset + done, length);
        }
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
