package dev.floe.engine.memory.region;

import dev.floe.engine.api.Region;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.memory.cache.IntervalTree;
import java.lang.foreign.MemorySegment;

/** A region at its owner. To touch it for a peer, hold its monitor and ask {@link #isRevoked()} first. */
public final class Registration implements Region, IntervalTree.Interval {
    private final Regions regions;
    private final MemorySegment segment;
    private final RegionKey key;
    private final String site;
    private final CloseStack resources;
    private volatile boolean closed;

    Registration(Regions regions, MemorySegment segment, RegionKey key, String site, CloseStack resources) {
        this.regions = regions;
        this.segment = segment;
        this.key = key;
        this.site = site;
        this.resources = resources;
    }

    @Override
    public String name() {
        return key.name();
    }

    @Override
    public MemorySegment segment() {
        return segment;
    }

    @Override
    public Access access() {
        return key.access();
    }

    @Override
    public byte[] key() {
        return key.pack();
    }

    @Override
    public boolean isRevoked() {
        return closed || !segment.scope().isAlive();
    }

    // The monitor also makes a second caller wait until the first has really revoked.
    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        regions.recall(pinned -> equals(pinned.region));
        resources.close();
        regions.remove(this);
    }

    @Override
    public long start() {
        return segment.address();
    }

    @Override
    public long end() {
        return start() + segment.byteSize();
    }

    @Override
    public long serial() {
        return key.token();
    }

    String site() {
        return site;
    }

    @Override
    public String toString() {
        return "region '" + name() + "' (" + segment.byteSize() + " bytes)";
    }
}
