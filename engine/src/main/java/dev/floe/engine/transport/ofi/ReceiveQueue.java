package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.state.ErrorLog;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps receive buffers posted, and hands their frames to the peers in the order in which they were sent. */
final class ReceiveQueue implements OperationContext.Owner {
    private static final int MAX_POSTED = 64;
    // About what a socket would hold for a reader who is busy.
    private static final long MAX_BYTES_ASIDE = 4 << 20;
    // A gap that stays for this long, after a receive has failed, is the frame which that receive lost.
    private static final int MAX_GAP_TICKS = 40;

    private final TransportContext context;
    private final WorkQueue queues;
    private final long cookie;
    // These four are guarded by the fabric's monitor.
    private final ArrayDeque<OperationContext> filled = new ArrayDeque<>();
    private final ArrayDeque<OperationContext> unposted = new ArrayDeque<>();
    private final ArrayDeque<byte[]> aside = new ArrayDeque<>();
    private long bytesAside;
    private volatile @Nullable String receiveFailure;
    // Never posted: a message that was set aside is delivered from it.
    private final OperationContext replay;
    private final IdentityHashMap<Peer, Order> orders = new IdentityHashMap<>();

    private static final class Order {
        // Copies, because frames that came early must not hold the buffers that the missing one needs.
        final Map<Integer, MemorySegment> early = new HashMap<>();
        int next;
        int gapTicks;
    }

    ReceiveQueue(TransportContext context, WorkQueue queues, long cookie) {
        this.context = context;
        this.queues = queues;
        this.cookie = cookie;
        synchronized (queues.fabric) {
            replay = queues.take(this);
            int count = Math.clamp(queues.fabric.offer.receiveDepth(), 1, MAX_POSTED);
            while (unposted.size() < count) unposted.add(queues.take(this));
            post();
        }
    }

    private void post() {
        while (!unposted.isEmpty()) {
            int status = queues.receive(unposted.getFirst());
            if (status != 0) {
                if (status != -Abi.FI_EAGAIN) queues.fail(queues.describe("fi_recv", status));
                return;
            }
            unposted.removeFirst();
        }
    }

    /** A failed receive does not tell whose message it was, and may be a stranger's. So it fails nobody at once. */
    @Override
    public void completed(OperationContext operation, long length, int error) {
        operation.length = length;
        (error == 0 && length <= queues.bufferBytes ? filled : unposted).add(operation);
        if (error == 0 || error == Abi.FI_ECANCELED) return;
        String failure = queues.describe("a receive", error);
        receiveFailure = failure;
        ErrorLog.record("transport", -1, "the fabric failed in " + failure);
    }

    void tick() {
        if (receiveFailure == null) return;
        orders.forEach((peer, order) -> {
            if (!order.early.isEmpty() && ++order.gapTicks > MAX_GAP_TICKS)
                peer.lost("one of its frames is missing, and the fabric failed in " + receiveFailure);
        });
    }

    int poll() {
        int work;
        OperationContext operation;
        synchronized (queues.fabric) {
            work = isIdle() ? queues.reap() : 0;
            post();
            operation = next();
        }
        for (; operation != null; work++) {
            boolean more = false;
            try {
                more = open(operation.buffer, operation.length) && work < MAX_POSTED;
            } finally {
                operation = exchange(operation, more);
            }
        }
        return work;
    }

    private @Nullable OperationContext exchange(OperationContext used, boolean wantsNext) {
        synchronized (queues.fabric) {
            if (!used.equals(replay)) unposted.add(used);
            post();
            return wantsNext ? next() : null;
        }
    }

    private @Nullable OperationContext next() {
        byte[] message = aside.poll();
        if (message == null) return filled.poll();
        bytesAside -= message.length;
        MemorySegment.copy(message, 0, Raw.ALL, ValueLayout.JAVA_BYTE, replay.buffer, message.length);
        replay.length = message.length;
        return replay;
    }

    /** Makes room for more messages while nobody polls. The caller holds the fabric's monitor. */
    void setAside() {
        while (!filled.isEmpty() && bytesAside < MAX_BYTES_ASIDE) {
            OperationContext operation = filled.removeFirst();
            aside.add(copyOf(operation.buffer, operation.length));
            bytesAside += operation.length;
            unposted.add(operation);
        }
        post();
    }

    private static byte[] copyOf(long message, long length) {
        return Raw.ALL.asSlice(message, length).toArray(ValueLayout.JAVA_BYTE);
    }

    private boolean open(long message, long length) {
        if (length < MessageHeader.BYTES || Raw.getLong(message + MessageHeader.COOKIE) != cookie) {
            ErrorLog.record("stranger", -1, "dropped a libfabric message that did not prove the secret");
            return true;
        }
        long sender = Raw.getLong(message + MessageHeader.SENDER);
        Peer peer = sender == MessageHeader.NOBODY ? null : context.peer(sender);
        if (peer == null) return true;
        Order order = orders.computeIfAbsent(peer, _ -> new Order());
        int sequence = Raw.getInt(message + MessageHeader.SEQUENCE);
        if (sequence != order.next) {
            order.early.put(sequence, MemorySegment.ofArray(copyOf(message, length)));
            return true;
        }
        boolean more = deliver(peer, order, message, length);
        while (!order.early.isEmpty()) {
            MemorySegment copy = order.early.remove(order.next);
            if (copy == null) break;
            Raw.copy(copy, 0, Raw.ALL, message, copy.byteSize());
            more &= deliver(peer, order, message, copy.byteSize());
        }
        return more;
    }

    private static boolean deliver(Peer peer, Order order, long message, long length) {
        order.next++;
        order.gapTicks = 0;
        int header = Raw.getInt(message + MessageHeader.HEADER);
        long word = Raw.getLong(message + MessageHeader.WORD);
        return peer.receive(header, word, Raw.ALL, message + MessageHeader.BYTES, (int) length - MessageHeader.BYTES);
    }

    /** The caller holds the fabric's monitor. */
    boolean isIdle() {
        return filled.isEmpty() && aside.isEmpty();
    }

    void forget(Peer peer) {
        orders.remove(peer);
    }
}
