package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.region.PinnedBuffer;
import dev.floe.engine.memory.region.Registration;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import dev.floe.engine.text.Log;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The owner's side of {@link RdmaAtomics}. It hands the atomics that come as frames to its own fabric, so that they are
 * atomic with those that do not. A peer on the fabric gets a lease, and makes its next ones itself.
 */
final class AtomicRelay {
    private final Channels channels;
    private final WorkerMemory memory;
    private final PerPeer<RmaPeer> peers;
    private final Map<Registration, Exposed> exposed = new ConcurrentHashMap<>();

    private record Exposed(PinnedBuffer pinned, RdmaAtomics.Exposure exposure, RdmaAtomics.Client client) {}

    AtomicRelay(Channels channels, WorkerMemory memory, PerPeer<RmaPeer> peers) {
        this.channels = channels;
        this.memory = memory;
        this.peers = peers;
    }

    /** Takes an admitted atomic and sees to its answer, unless the fabric never works on this region. */
    boolean take(
            Channel from,
            long request,
            Registration region,
            int code,
            long offset,
            int size,
            long operand,
            long expected) {
        Rdma network = channels.transports().withAtomics();
        if (network == null) return false;
        AccessStatus verdict = AccessStatus.ALLOWED;
        // A revocation waits for this monitor, and then finds the pinned buffer.
        synchronized (region) {
            try {
                if (region.isRevoked()) verdict = AccessStatus.REVOKED;
                else if (((region.start() + offset) & (size - 1)) != 0) verdict = AccessStatus.UNALIGNED;
                else {
                    Exposed known = expose(network, region);
                    if (known == null) return false;
                    if (from.open() && network.equals(from.rdma()))
                        RmaFrames.sendLease(known.exposure.lease(), from.outbox, request);
                    known.client.start(peers.of(from), request, Atomics.kind(code), offset, size, operand, expected);
                }
            } catch (RequestException e) {
                Log.warnOnce("atomics", region + " cannot be opened to the fabric's atomics: " + e.getMessage());
                verdict = AccessStatus.FABRIC_FAILED;
            }
        }
        if (verdict != AccessStatus.ALLOWED) FrameTarget.answer(from, request, verdict, 0);
        return true;
    }

    private @Nullable Exposed expose(Rdma rdma, Registration region) {
        Exposed known = exposed.get(region);
        if (known != null) return known;
        PinnedBuffer pinned = memory.pin(rdma, region.segment(), Region.Access.READ_WRITE, region);
        if (pinned == null) return null;
        RdmaAtomics fabric = Objects.requireNonNull(rdma.atomics());
        RdmaAtomics.Exposure exposure;
        try {
            exposure = fabric.expose(pinned.pin());
        } catch (RequestException e) {
            pinned.close();
            throw e;
        }
        Exposed fresh = new Exposed(pinned, exposure, fabric.loopback(exposure.lease()));
        exposed.put(region, fresh);
        pinned.onRecall(timeout -> revoke(region, fresh, timeout));
        return fresh;
    }

    // Memory that a peer may still reach stays registered.
    private boolean revoke(Registration region, Exposed known, Duration timeout) {
        boolean vacated = known.exposure.revoke(timeout);
        if (exposed.remove(region, known) && vacated) known.pinned.close();
        return vacated;
    }
}
