package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.RdmaAtomics;
import org.jspecify.annotations.Nullable;

/** Posts atomics, as {@link WorkQueue} does messages. Their values lie in an operation's buffer, which is registered. */
final class AtomicQueue {
    static final int OPERAND = 0;
    static final int EXPECTED = 8;
    static final int RESULT = 16;
    private static final long FLAGS = Abi.FI_COMPLETION | Abi.FI_DELIVERY_COMPLETE;

    final WorkQueue queues;
    private final FunctionEntry write;
    private final FunctionEntry fetch;
    private final FunctionEntry compare;
    private final long message;
    private final long operand;
    private final long expected;
    private final long result;
    private final long target;
    private final long descriptors;

    AtomicQueue(WorkQueue queues) {
        this.queues = queues;
        Fabric fabric = queues.fabric;
        write = fabric.ofEndpoint(Abi.FID_EP__ATOMIC, Abi.FI_OPS_ATOMIC__WRITEMSG);
        fetch = fabric.ofEndpoint(Abi.FID_EP__ATOMIC, Abi.FI_OPS_ATOMIC__READWRITEMSG);
        compare = fabric.ofEndpoint(Abi.FID_EP__ATOMIC, Abi.FI_OPS_ATOMIC__COMPWRITEMSG);
        message = fabric.structure();
        operand = oneValue(fabric);
        expected = oneValue(fabric);
        result = oneValue(fabric);
        target = fabric.structure();
        descriptors = fabric.structure();
        Raw.putLong(target + Abi.FI_RMA_IOC__COUNT, 1);
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__MSG_IOV, operand);
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__DESC, descriptors);
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__IOV_COUNT, 1);
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__RMA_IOV, target);
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__RMA_IOV_COUNT, 1);
    }

    private static long oneValue(Fabric fabric) {
        long vector = fabric.structure();
        Raw.putLong(vector + Abi.FI_IOC__COUNT, 1);
        return vector;
    }

    /** Gives what the provider lacks, or null. It needs all, since what a CPU did instead would not be atomic with them. */
    static @Nullable String lack(Fabric fabric) {
        if (!fabric.offer.hasAtomics()) return "atomics";
        long count = fabric.structure();
        if (!isValid(fabric, Abi.FI_OPS_ATOMIC__WRITEVALID, Long.BYTES, RdmaAtomics.Kind.ADD, count))
            return "atomic ADD without a result";
        for (RdmaAtomics.Kind kind : RdmaAtomics.Kind.values()) {
            int check = kind == RdmaAtomics.Kind.COMPARE_AND_SWAP
                    ? Abi.FI_OPS_ATOMIC__COMPWRITEVALID
                    : Abi.FI_OPS_ATOMIC__READWRITEVALID;
            for (int size : new int[] {Integer.BYTES, Long.BYTES}) {
                if (!isValid(fabric, check, size, kind, count)) return "atomic " + kind + " on " + size + " bytes";
            }
        }
        return null;
    }

    private static int opcode(RdmaAtomics.Kind kind) {
        return switch (kind) {
            case ADD -> Abi.FI_SUM;
            case AND -> Abi.FI_BAND;
            case OR -> Abi.FI_BOR;
            case XOR -> Abi.FI_BXOR;
            case SWAP -> Abi.FI_ATOMIC_WRITE;
            case COMPARE_AND_SWAP -> Abi.FI_CSWAP;
        };
    }

    private static boolean isValid(Fabric fabric, int check, int size, RdmaAtomics.Kind kind, long count) {
        return fabric.ofEndpoint(Abi.FID_EP__ATOMIC, check).call(datatype(size), opcode(kind), count, 0, 0) == 0;
    }

    private static int datatype(int size) {
        return size == Long.BYTES ? Abi.FI_UINT64 : Abi.FI_UINT32;
    }

    int post(AtomicCall call, OperationContext operation, long destination) {
        Raw.putLong(operand + Abi.FI_IOC__ADDR, operation.buffer + OPERAND);
        Raw.putLong(expected + Abi.FI_IOC__ADDR, operation.buffer + EXPECTED);
        Raw.putLong(result + Abi.FI_IOC__ADDR, operation.buffer + RESULT);
        Raw.putLong(descriptors, operation.descriptor);
        Raw.putLong(target + Abi.FI_RMA_IOC__ADDR, call.address);
        Raw.putLong(target + Abi.FI_RMA_IOC__KEY, call.key);
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__ADDR, destination);
        Raw.putInt(message + Abi.FI_MSG_ATOMIC__DATATYPE, datatype(call.size));
        Raw.putInt(message + Abi.FI_MSG_ATOMIC__OP, opcode(call.kind));
        Raw.putLong(message + Abi.FI_MSG_ATOMIC__CONTEXT, operation.context);
        if (call.kind == RdmaAtomics.Kind.COMPARE_AND_SWAP)
            return compare.call(message, expected, descriptors, 1, result, descriptors, 1, FLAGS);
        return call.fetches ? fetch.call(message, result, descriptors, 1, FLAGS) : write.call(message, FLAGS);
    }
}
