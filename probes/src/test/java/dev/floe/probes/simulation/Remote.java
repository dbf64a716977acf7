package dev.floe.probes.simulation;

import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** A put, a get or an atomic addition, on a region of its own that the owner may revoke at any time. */
final class Remote extends Call {
    private enum Access {
        PUT,
        GET,
        ADD
    }

    private final Access access;
    private final MemorySegment data;
    private final MemorySegment target;
    private Region region;

    Remote(Node node, int peer, MemorySegment data) {
        super(node, peer);
        access = run.dice.oneOf(List.of(Access.values()));
        this.data = access == Access.ADD ? MemorySegment.ofArray(new long[] {data.address() + 1}) : data;
        target = access == Access.ADD ? MemorySegment.ofArray(new long[1]) : run.blank(data.byteSize());
    }

    @Override
    Request start() {
        if (run.isGone(node.rank(), peer)) return null;
        Memory owner = run.node(peer).worker.memory();
        region = access == Access.GET
                ? owner.register("source", data, Region.Access.READ_ONLY)
                : owner.register("target", target, Region.Access.READ_WRITE);
        run.node(peer).regions.add(region);
        RemoteRegion remote = node.worker.endpoint(peer).unpack(region.key());
        return switch (access) {
            case PUT -> remote.iput(0, data);
            case GET -> remote.iget(0, target);
            case ADD -> remote.iatomicLong(RemoteRegion.Atomic.ADD, 0, data.get(ValueLayout.JAVA_LONG, 0));
        };
    }

    @Override
    void checkSuccess(Status status) {
        requireBytes(target, data);
    }

    @Override
    boolean mayFail(Kind kind) {
        return kind == Kind.ACCESS ? region.isRevoked() : super.mayFail(kind);
    }
}
