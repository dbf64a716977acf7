package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.spi.RdmaAtomics;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The processor's atomic operations, by the codes that frames carry. Both public enums list them in that order. */
final class Atomics {
    private static final int ADD = 0;
    private static final int AND = 1;
    private static final int OR = 2;
    private static final int XOR = 3;
    private static final int SWAP = 4;
    static final int COMPARE_AND_SWAP = 5;

    private static final RdmaAtomics.Kind[] KINDS = RdmaAtomics.Kind.values();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();

    private Atomics() {}

    static int code(RemoteRegion.Atomic operation) {
        return operation.ordinal();
    }

    static RdmaAtomics.Kind kind(int code) {
        return KINDS[code];
    }

    /** Gives the old value. The size is 4 or 8. */
    static long apply(MemorySegment memory, long offset, long size, int code, long operand, long expected) {
        return size == Long.BYTES
                ? applyLong(memory, offset, code, operand, expected)
                : applyInt(memory, offset, code, (int) operand, (int) expected);
    }

    static void store(MemorySegment result, long size, long value) {
        if (size == Long.BYTES) result.set(ValueLayout.JAVA_LONG_UNALIGNED, 0, value);
        else result.set(ValueLayout.JAVA_INT_UNALIGNED, 0, (int) value);
    }

    static long load(MemorySegment result, long size) {
        return size == Long.BYTES
                ? result.get(ValueLayout.JAVA_LONG_UNALIGNED, 0)
                : result.get(ValueLayout.JAVA_INT_UNALIGNED, 0);
    }

    private static long applyLong(MemorySegment memory, long offset, int code, long operand, long expected) {
        return switch (code) {
            case ADD -> (long) LONG.getAndAdd(memory, offset, operand);
            case AND -> (long) LONG.getAndBitwiseAnd(memory, offset, operand);
            case OR -> (long) LONG.getAndBitwiseOr(memory, offset, operand);
            case XOR -> (long) LONG.getAndBitwiseXor(memory, offset, operand);
            case SWAP -> (long) LONG.getAndSet(memory, offset, operand);
            default -> (long) LONG.compareAndExchange(memory, offset, expected, operand);
        };
    }

    private static int applyInt(MemorySegment memory, long offset, int code, int operand, int expected) {
        return switch (code) {
            case ADD -> (int) INT.getAndAdd(memory, offset, operand);
            case AND -> (int) INT.getAndBitwiseAnd(memory, offset, operand);
            case OR -> (int) INT.getAndBitwiseOr(memory, offset, operand);
            case XOR -> (int) INT.getAndBitwiseXor(memory, offset, operand);
            case SWAP -> (int) INT.getAndSet(memory, offset, operand);
            default -> (int) INT.compareAndExchange(memory, offset, expected, operand);
        };
    }
}
