package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Raw;
import dev.floe.engine.state.ErrorLog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Posts operations and reaps their completions. Callers hold the monitor of the {@link Fabric}. A post gives 0, minus
 * {@code FI_EAGAIN} if it must be tried again after a reap, or another negative error.
 */
final class WorkQueue {
    private static final int OPERATIONS_PER_BLOCK = 32;
    private static final int COMPLETIONS_PER_READ = 16;
    // The provider's part of a context, and then the operation's number.
    private static final int CONTEXT_BYTES = Abi.FI_CONTEXT2__BYTES + Long.BYTES;
    private static final int ERROR_BYTES = 128;

    final Fabric fabric;
    final int bufferBytes;
    private final FunctionEntry receive;
    private final FunctionEntry send;
    private final FunctionEntry read;
    private final List<OperationContext> operations = new ArrayList<>();
    private final ArrayDeque<OperationContext> free = new ArrayDeque<>();
    private final long completions;
    private final long errorEntry;
    private final long message;
    private final long remoteMessage;
    private final long vector;
    private final long remoteVector;
    private final long descriptors;
    private int providersError;
    private volatile @Nullable String failure;

    WorkQueue(Fabric fabric, int bufferBytes) {
        this.fabric = fabric;
        this.bufferBytes = bufferBytes;
        receive = fabric.ofEndpoint(Abi.FID_EP__MSG, Abi.FI_OPS_MSG__RECV);
        send = fabric.ofEndpoint(Abi.FID_EP__MSG, Abi.FI_OPS_MSG__SENDMSG);
        read = fabric.ofQueue(Abi.FI_OPS_CQ__READ);
        completions = fabric.allocate((long) COMPLETIONS_PER_READ * Abi.FI_CQ_MSG_ENTRY__BYTES, Long.BYTES);
        errorEntry = fabric.structure();
        message = fabric.structure();
        remoteMessage = fabric.structure();
        vector = fabric.structure();
        remoteVector = fabric.structure();
        descriptors = fabric.structure();
        Raw.putLong(message + Abi.FI_MSG__MSG_IOV, vector);
        Raw.putLong(message + Abi.FI_MSG__DESC, descriptors);
        Raw.putLong(message + Abi.FI_MSG__IOV_COUNT, 1);
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__MSG_IOV, vector);
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__DESC, descriptors);
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__IOV_COUNT, 1);
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__RMA_IOV, remoteVector);
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__RMA_IOV_COUNT, 1);
    }

    /** Gives an operation context with a buffer. More are made as needed, so that a paused peer cannot hold them all. */
    OperationContext take(OperationContext.Owner owner) {
        if (free.isEmpty()) grow();
        OperationContext operation = free.pop();
        operation.owner = owner;
        return operation;
    }

    /** Gives null if no more can be made. The caller tries again later, since those that are in flight come back. */
    @Nullable
    OperationContext tryTake(OperationContext.Owner owner) {
        try {
            return take(owner);
        } catch (RequestException noMoreBuffers) {
            return null;
        }
    }

    void giveBack(OperationContext operation) {
        free.push(operation);
    }

    private void grow() {
        long stride = Raw.alignUp(bufferBytes, 64);
        long buffers = fabric.allocate(OPERATIONS_PER_BLOCK * stride, Platform.PAGE_ALIGNMENT);
        long access = Abi.FI_SEND | Abi.FI_RECV | (fabric.offer.hasAtomics() ? Abi.FI_READ | Abi.FI_WRITE : 0);
        long descriptor = fabric.offer.demands(Abi.FI_MR_LOCAL)
                ? fabric.register(buffers, OPERATIONS_PER_BLOCK * stride, access)
                        .descriptor()
                : 0;
        long contexts = fabric.allocate((long) OPERATIONS_PER_BLOCK * CONTEXT_BYTES, Long.BYTES);
        for (long i = 0; i < OPERATIONS_PER_BLOCK; i++) {
            OperationContext operation =
                    new OperationContext(contexts + i * CONTEXT_BYTES, buffers + i * stride, descriptor);
            Raw.putLong(operation.context + Abi.FI_CONTEXT2__BYTES, operations.size());
            operations.add(operation);
            free.push(operation);
        }
    }

    int receive(OperationContext operation) {
        return receive.call(operation.buffer, bufferBytes, operation.descriptor, Abi.FI_ADDR_UNSPEC, operation.context);
    }

    int send(OperationContext operation, int length, long destination, long flags) {
        describeLocal(operation.buffer, length, operation.descriptor);
        Raw.putLong(message + Abi.FI_MSG__ADDR, destination);
        Raw.putLong(message + Abi.FI_MSG__CONTEXT, operation.context);
        return send.call(message, flags | Abi.FI_COMPLETION);
    }

    /** Names the two sides of the next {@link #move}. */
    void aim(long address, long length, long descriptor, long remoteAddress, long key) {
        describeLocal(address, length, descriptor);
        Raw.putLong(remoteVector + Abi.FI_RMA_IOV__ADDR, remoteAddress);
        Raw.putLong(remoteVector + Abi.FI_RMA_IOV__LEN, length);
        Raw.putLong(remoteVector + Abi.FI_RMA_IOV__KEY, key);
    }

    /** Reads or writes a peer's memory. A write completes only when the peer can see it. */
    int move(OperationContext operation, long destination, boolean inward) {
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__ADDR, destination);
        Raw.putLong(remoteMessage + Abi.FI_MSG_RMA__CONTEXT, operation.context);
        return fabric.ofEndpoint(Abi.FID_EP__RMA, inward ? Abi.FI_OPS_RMA__READMSG : Abi.FI_OPS_RMA__WRITEMSG)
                .call(remoteMessage, Abi.FI_COMPLETION | (inward ? 0 : Abi.FI_DELIVERY_COMPLETE));
    }

    private void describeLocal(long address, long length, long descriptor) {
        Raw.putLong(vector + Abi.IOVEC__IOV_BASE, address);
        Raw.putLong(vector + Abi.IOVEC__IOV_LEN, length);
        Raw.putLong(descriptors, descriptor);
    }

    /** Lets the provider work, tells the owners of what has completed, and gives how many those were. */
    int reap() {
        int count = read.call(completions, COMPLETIONS_PER_READ);
        if (count == -Abi.FI_EAVAIL) return reapFailure();
        if (count < 0 && !Errno.isRetry(count)) fail(describe("fi_cq_read", count));
        for (long i = 0; i < count; i++) {
            long entry = completions + i * Abi.FI_CQ_MSG_ENTRY__BYTES;
            long context = Raw.getLong(entry + Abi.FI_CQ_MSG_ENTRY__OP_CONTEXT);
            if (context == 0) {
                fail("a completion: it names no operation");
                continue;
            }
            OperationContext operation = operations.get((int) Raw.getLong(context + Abi.FI_CONTEXT2__BYTES));
            operation.owner.completed(operation, Raw.getLong(entry + Abi.FI_CQ_MSG_ENTRY__LEN), 0);
        }
        return Math.max(count, 0);
    }

    private int reapFailure() {
        Raw.ALL.asSlice(errorEntry, ERROR_BYTES).fill((byte) 0);
        int count = fabric.ofQueue(Abi.FI_OPS_CQ__READERR).call(errorEntry, 0);
        if (count < 0 && !Errno.isRetry(count)) fail(describe("fi_cq_readerr", count));
        if (count <= 0) return 0;
        long context = Raw.getLong(errorEntry + Abi.FI_CQ_ERR_ENTRY__OP_CONTEXT);
        int given = Raw.getInt(errorEntry + Abi.FI_CQ_ERR_ENTRY__ERR);
        int error = given == 0 ? Abi.FI_EOTHER : given;
        providersError = Raw.getInt(errorEntry + Abi.FI_CQ_ERR_ENTRY__PROV_ERRNO);
        // An error that belongs to no operation has no context, and some providers give one of their own.
        operations.stream()
                .filter(each -> each.context == context)
                .findFirst()
                .ifPresentOrElse(
                        operation -> operation.owner.completed(operation, 0, error),
                        () -> ErrorLog.record("transport", -1, describe("the fabric reported an error", error)));
        providersError = 0;
        return 1;
    }

    /** Words for an error. While an error completion is told, they hold the provider's own code too. */
    String describe(String what, int error) {
        return fabric.library.describe(what, error)
                + (providersError == 0 ? "" : " (the provider's code " + providersError + ")");
    }

    /** Notes that the endpoint as a whole no longer works, which ends every link. */
    void fail(String reason) {
        if (failure != null) return;
        failure = reason;
        ErrorLog.record("transport", -1, "the fabric failed in " + reason);
    }

    @Nullable
    String failure() {
        return failure;
    }
}
