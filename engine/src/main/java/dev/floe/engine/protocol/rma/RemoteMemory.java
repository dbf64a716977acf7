package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.fault.Injection;
import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.memory.region.PeerMapping;
import dev.floe.engine.memory.region.PinnedBuffer;
import dev.floe.engine.memory.region.RegionKey;
import dev.floe.engine.memory.region.WorkerMemory;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.PerPeer;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.rendezvous.Rendezvous;
import dev.floe.engine.spi.Link;
import dev.floe.engine.transport.WorkerAddress;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker's remote memory service: it serves the worker's regions, and opens those of its peers. */
public final class RemoteMemory {
    final WorkerLock lock;
    final Operations operations;
    final Progress progress;
    final PerPeer<RmaPeer> peers;
    final FrameInitiator initiator;
    final RdmaInitiator byRdma;

    public RemoteMemory(
            WorkerLock lock,
            Operations operations,
            Progress progress,
            Channels channels,
            Rendezvous rendezvous,
            WorkerMemory memory) {
        this.lock = lock;
        this.operations = operations;
        this.progress = progress;
        peers = new PerPeer<>(channels, RmaPeer.class, RmaPeer::new);
        initiator = new FrameInitiator(operations, channels, rendezvous, peers);
        byRdma = new RdmaInitiator(operations, channels, memory, peers, initiator);
        new FrameTarget(operations, channels, memory, peers).serve();
        new RdmaTarget(memory, peers).serve(channels);
        channels.onEnd(this::release);
    }

    /** Takes the worker's lock itself. */
    public RemoteRegion unpack(Channel channel, byte[] packed) {
        RegionKey key = RegionKey.unpack(packed, channel.number());
        lock.enterOpen();
        try {
            channel.open();
            RequestException.Kind end = channel.endKind();
            if (end != null) {
                throw new RequestException(
                        end, channel.number(), "cannot reach region '" + key.name() + "': " + channel.endReason());
            }
            return new PeerRegion(this, channel, key, map(channel, key));
        } finally {
            lock.exit();
        }
    }

    private static @Nullable PeerMapping map(Channel channel, RegionKey key) {
        WorkerAddress owner = channel.address();
        boolean near = channel.has(Link.Capability.SHARED_MEMORY);
        if (!near || key.descriptor() < 0 || !MemoryVariables.SHARE.get()) return null;
        if (owner == null || owner.pid() != key.pid()) return null;
        try {
            if (Injection.ENABLED && Injection.Point.SINGLE_COPY.fires())
                throw new IOException("an injected fault denied it");
            return PeerMapping.open(key);
        } catch (IOException e) {
            PeerMapping.warnOfDenial(channel.label(), e);
            return null;
        }
    }

    private void release(Channel channel) {
        RmaPeer peer = peers.existing(channel);
        if (peer == null) return;
        for (PeerRegion region : List.copyOf(peer.mapped)) region.unmap();
        peer.putRegion = null;
        for (PinnedBuffer pinned : peer.pinned.values()) pinned.forfeit();
        peer.pinned.clear();
    }
}
