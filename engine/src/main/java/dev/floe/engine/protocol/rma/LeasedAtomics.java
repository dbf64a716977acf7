package dev.floe.engine.protocol.rma;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Core;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;

/** Makes a {@link PeerRegion}'s atomics through the fabric, for as long as the owner's lease holds. */
final class LeasedAtomics implements RdmaAtomics.Listener {
    private final Core core;
    private final FrameInitiator byFrames;
    private final Channel channel;
    private final RdmaAtomics.Client client;
    private final long length;
    private boolean ended;

    LeasedAtomics(Core core, FrameInitiator byFrames, Channel channel, RdmaAtomics fabric, RdmaAtomics.Lease lease) {
        this.core = core;
        this.byFrames = byFrames;
        this.channel = channel;
        client = fabric.reach(channel, lease);
        length = lease.length();
    }

    boolean hasEnded() {
        return ended;
    }

    /** Takes a request that is prepared as for {@link FrameInitiator}, if the lease covers it. */
    boolean start(Operation atomic) {
        if (ended || atomic.tag > length - atomic.length || !channel.open()) return false;
        atomic.outbound = true;
        atomic.started = true;
        atomic.show(QueueSchema.Kind.SENDING, QueueSchema.Step.AWAITING_REPLY);
        RdmaAtomics.Kind kind = Atomics.kind((int) atomic.mask);
        client.start(this, atomic.id(), kind, atomic.tag, (int) atomic.length, atomic.scratch, atomic.remoteId);
        return true;
    }

    @Override
    public void ended(long id, Rdma.Ending ending, long old) {
        ended |= ending != Rdma.Ending.COMPLETE;
        Operation atomic = core.operations.find(id, channel);
        // After a failure of the fabric, the request ends with its peer.
        if (atomic == null || ending == Rdma.Ending.FAILED) return;
        if (ending == Rdma.Ending.STOPPED) {
            // The owner has the last word on a region.
            atomic.started = false;
            channel.outbox.submit(atomic, byFrames);
        } else if (byFrames.deliver(atomic, old)) {
            atomic.complete();
        }
    }
}
