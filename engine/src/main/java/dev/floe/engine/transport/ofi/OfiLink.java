package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Clock;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.tcp.TcpVariables;
import dev.floe.engine.variable.Variable;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends each frame as one message. A provider may move nothing unless it is called, so a frame counts as held until its completion. If the fabric never takes the first frame, the lifeline carries
 * them all.
 */
final class OfiLink implements Link, OperationContext.Owner {
    private static final int MAX_IN_FLIGHT = 32;

    final Peer peer;
    final long destination;
    private final WorkQueue queues;
    private final Fabric fabric;
    private final long cookie;
    private final int maxPayload;
    private final @Nullable Link lifeline;
    private @Nullable Link fallback;
    private boolean accepted;
    private boolean refusedSinceTick;
    private long refusedMillis;
    private int sequence;
    private int inFlight;
    private boolean refused;
    private boolean needsReceipt;
    private volatile @Nullable String failure;

    OfiLink(WorkQueue queues, Peer peer, long destination, OfiAddress address, @Nullable Link lifeline) {
        this.lifeline = lifeline;
        this.queues = queues;
        this.peer = peer;
        this.destination = destination;
        fabric = queues.fabric;
        cookie = address.cookie();
        maxPayload = Math.min(queues.bufferBytes, address.messageBytes()) - MessageHeader.BYTES;
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.POSTS_AT_ONCE);
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
        if (fallback != null) return fallback.send(header, word, data, offset, length, false);
        synchronized (fabric) {
            OperationContext operation = take(peer.localId());
            if (operation == null) return Outcome.FULL;
            try {
                Raw.copy(data, offset, Raw.ALL, operation.buffer + MessageHeader.BYTES, length);
            } catch (RuntimeException e) {
                queues.giveBack(operation);
                throw e;
            }
            Raw.putInt(operation.buffer + MessageHeader.SEQUENCE, sequence);
            Raw.putInt(operation.buffer + MessageHeader.HEADER, header);
            Raw.putLong(operation.buffer + MessageHeader.WORD, word);
            // FI_INJECT would save nothing, since the buffer is kept anyway, and ofi_rxd then loses the context.
            if (!post(operation, MessageHeader.BYTES + length, 0)) return Outcome.FULL;
            sequence++;
            needsReceipt = true;
            return Outcome.HELD;
        }
    }

    private @Nullable OperationContext take(long sender) {
        if (inFlight == MAX_IN_FLIGHT) queues.reap();
        if (inFlight == MAX_IN_FLIGHT || failure != null) return null;
        OperationContext operation = queues.tryTake(this);
        if (operation == null) {
            refused = true;
            return null;
        }
        Raw.putLong(operation.buffer + MessageHeader.COOKIE, cookie);
        Raw.putLong(operation.buffer + MessageHeader.SENDER, sender);
        return operation;
    }

    private boolean post(OperationContext operation, int bytes, long flags) {
        int status = queues.send(operation, bytes, destination, flags);
        refused = status == -Abi.FI_EAGAIN;
        noteAnswer(status);
        if (status == 0) inFlight++;
        else queues.giveBack(operation);
        if (status != 0 && !refused) fail(fabric.library.describe("fi_sendmsg", status));
        return status == 0;
    }

    /** Takes note of what the provider said to a post. The caller holds the fabric's monitor. */
    void noteAnswer(int status) {
        refusedSinceTick = status == -Abi.FI_EAGAIN;
        if (status != 0) return;
        accepted = true;
        refusedMillis = 0;
    }

    /**
     * A provider that cannot reach a peer may say "try again" for ever. Only ticks in which it was tried count, so a
     * worker that computes meanwhile loses no time.
     */
    void tick() {
        synchronized (fabric) {
            if (refusedSinceTick && inFlight == 0) refusedMillis += Clock.TICK_MILLIS;
            refusedSinceTick = false;
            Variable<Duration> limit = accepted ? TcpVariables.HANDSHAKE_TIMEOUT : OfiVariables.CONNECT_TIMEOUT;
            if (refusedMillis == 0 || refusedMillis < limit.get().toMillis()) return;
            String problem = "turned every message away for " + Text.millis(refusedMillis) + " (" + limit.name() + ")";
            refusedMillis = 0;
            if (accepted || lifeline == null) fail("a send: it " + problem);
            else fallBack(problem);
        }
    }

    private void fallBack(String problem) {
        fallback = lifeline;
        refused = false;
        String message = "the fabric does not reach rank " + peer.id() + ": it " + problem + ". Falling back to tcp";
        ErrorLog.record("transport", (int) peer.id(), message);
        Log.warnOnce("ofi fallback", message);
    }

    /** Whether the fabric has taken a message for the peer, so that it can be given RMA and atomics too. */
    boolean isOnFabric() {
        return accepted;
    }

    @Override
    public void completed(OperationContext operation, long length, int error) {
        inFlight--;
        queues.giveBack(operation);
        if (error != 0) fail(queues.describe("a send", error));
    }

    @Override
    public boolean flush() {
        if (fallback != null) return fallback.flush();
        synchronized (fabric) {
            if (inFlight > 0) queues.reap();
            return inFlight == 0 && failure == null;
        }
    }

    /** An ordinary completion may only mean that a socket has the bytes, and closing it could still lose them. */
    @Override
    public boolean isDrained() {
        if (fallback != null) return fallback.isDrained();
        synchronized (fabric) {
            if (!flush()) return false;
            if (!needsReceipt) return true;
            OperationContext operation = take(MessageHeader.NOBODY);
            if (operation != null && post(operation, MessageHeader.BYTES, Abi.FI_TRANSMIT_COMPLETE))
                needsReceipt = false;
            return false;
        }
    }

    /** Whether the provider has turned a message away, of which no completion need tell the end. */
    boolean wasRefused() {
        return refused && failure == null;
    }

    void fail(String reason) {
        if (failure == null) failure = reason;
    }

    @Nullable
    String failure() {
        return failure;
    }
}
