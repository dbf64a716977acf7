package dev.floe.engine.protocol.rma;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;

/** Makes a {@link PeerRegion}'s atomics through the fabric, for as long as the owner's lease holds. */
final class LeasedAtomics implements RdmaAtomics.Listener {
    private final Operations operations;
    private final FrameInitiator byFrames;
    private final Channel channel;
    private final RdmaAtomics.Client client;
    private final long length;
    private boolean ended;

    LeasedAtomics(
            Operations operations,
            FrameInitiator byFrames,
            Channel channel,
            RdmaAtomics fabric,
            RdmaAtomics.Lease lease) {
        this.operations = operations;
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
        RemoteAccess access = RemoteAccess.of(atomic);
        if (ended || access.offset > length - atomic.length || !channel.open()) return false;
        atomic.outbound = true;
        atomic.started = true;
        atomic.show(QueueSchema.Kind.SENDING, QueueSchema.Step.AWAITING_REPLY);
        RdmaAtomics.Kind kind = Atomics.kind(access.code);
        client.start(this, atomic.id(), kind, access.offset, (int) atomic.length, access.operand, access.expected);
        return true;
    }

    @Override
    public void ended(long id, Rdma.Ending ending, long old) {
        ended |= ending != Rdma.Ending.COMPLETE;
        Operation atomic = operations.find(id, channel);
        // After a failure of the fabric, the request ends with its peer.
        if (atomic == null || ending == Rdma.Ending.FAILED) return;
        if (ending == Rdma.Ending.STOPPED) {
            // The owner has the last word on a region.
            atomic.started = false;
            channel.outbox.submit(atomic, byFrames);
        } else if (byFrames.deliver(atomic, channel, old)) {
            atomic.complete();
        }
    }
}
