package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.memory.region.PinnedBuffer;
import dev.floe.engine.memory.region.Registration;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Rdma;
import java.lang.foreign.MemorySegment;

/** Checks the accesses of an {@link RdmaInitiator}, and has the network move their bytes. */
final class RdmaTarget {
    private final WorkerMemory memory;
    private final PerPeer<RmaPeer> peers;

    RdmaTarget(WorkerMemory memory, PerPeer<RmaPeer> peers) {
        this.memory = memory;
        this.peers = peers;
    }

    void serve(Channels channels) {
        channels.handle(RmaFrames.RDMA_PUT, this::onAccess);
        channels.handle(RmaFrames.RDMA_GET, this::onAccess);
    }

    private boolean onAccess(Channel from, int header, long token, MemorySegment data, long at, int length) {
        boolean put = header == RmaFrames.RDMA_PUT;
        long request = Frames.field(data, at, length, RmaFrames.REQUEST_FIELD);
        long offset = Frames.field(data, at, length, RmaFrames.OFFSET_FIELD);
        long count = Frames.length(data, at, length, RmaFrames.LENGTH_FIELD);
        long address = Frames.field(data, at, length, RmaFrames.ADDRESS_FIELD);
        long key = Frames.field(data, at, length, RmaFrames.KEY_FIELD);
        Rdma rdma = from.open() ? from.rdma() : null;
        Registration region = memory.find(token);
        if (region == null) return answer(from, request, AccessStatus.REVOKED, false);
        // A revocation waits for this monitor, and then finds the pinned buffer.
        synchronized (region) {
            AccessStatus verdict = FrameTarget.judge(region, offset, count, put);
            if (verdict != AccessStatus.ALLOWED || rdma == null || !rdma.reaches(from) || count == 0)
                return answer(from, request, verdict, false);
            Region.Access access = put ? Region.Access.READ_WRITE : Region.Access.READ_ONLY;
            PinnedBuffer pinned = memory.tryPin(rdma, region.segment().asSlice(offset, count), access, region);
            if (pinned == null) return answer(from, request, verdict, false);
            Rdma.Transfer transfer =
                    rdma.move(from, put, pinned.pin(), address, key, new Access(from, request, region, pinned));
            pinned.onRecall(transfer::stop);
        }
        peers.of(from).rmaRoute(put ? Service.PUT : Service.GET, rdma).countReceived(count);
        return true;
    }

    private static boolean answer(Channel to, long request, AccessStatus verdict, boolean moved) {
        to.outbox.control(Frames.header(RmaFrames.MOVED, verdict.code()), request, moved ? 1 : 0, 0);
        return true;
    }

    private record Access(Channel from, long request, Registration region, PinnedBuffer pinned)
            implements Rdma.Watcher {
        @Override
        public boolean mayContinue() {
            return !region.isRevoked() && from.endKind() == null;
        }

        @Override
        public void ended(Rdma.Ending ending) {
            pinned.close();
            if (ending == Rdma.Ending.COMPLETE) answer(from, request, AccessStatus.ALLOWED, true);
            if (ending == Rdma.Ending.STOPPED) answer(from, request, AccessStatus.REVOKED, false);
        }
    }
}
