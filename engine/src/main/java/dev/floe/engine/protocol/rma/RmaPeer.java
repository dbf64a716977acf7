package dev.floe.engine.protocol.rma;

import dev.floe.engine.memory.MemoryVariables;
import dev.floe.engine.memory.region.PinnedBuffer;
import dev.floe.engine.memory.region.Registration;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import dev.floe.engine.transport.WorkerAddress;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What remote memory keeps for one peer. */
final class RmaPeer implements RdmaAtomics.Listener {
    /** The peer's regions that are mapped here. */
    final Set<PeerRegion> mapped = new HashSet<>();

    /** The buffers that the peer's network card may work on, by request. */
    final Map<Long, PinnedBuffer> pinned = new HashMap<>();

    /** The lease whose pieces are arriving. */
    final long[] leaseWords = new long[2 * RmaFrames.LEASE_PIECES];

    // The long put whose data is arriving. A peer sends one at a time.
    @Nullable
    Registration putRegion;

    long putRequest;
    long putOffset;
    long putLeft;

    private final Channel channel;
    private final Map<Service, Route> direct = new EnumMap<>(Service.class);
    private final Map<Service, Route> framed = new EnumMap<>(Service.class);
    private final Map<Service, Route> moved = new EnumMap<>(Service.class);

    RmaPeer(Channel channel) {
        this.channel = channel;
    }

    /** Whether the peer leaves the atomics on its allocated regions to its fabric, so that no CPU may make one. */
    boolean hasFabricAtomics() {
        WorkerAddress address = channel.address();
        return address != null && address.networkAtomics() != null;
    }

    /** Answers an atomic that the {@link AtomicRelay} made for the peer. */
    @Override
    public void ended(long request, Rdma.Ending ending, long old) {
        AccessStatus verdict = switch (ending) {
            case COMPLETE -> AccessStatus.ALLOWED;
            case STOPPED -> AccessStatus.REVOKED;
            case FAILED -> AccessStatus.FABRIC_FAILED;
        };
        FrameTarget.answer(channel, request, verdict, old);
    }

    private String atomicsVariable() {
        WorkerAddress address = channel.address();
        if (address != null && address.networkAtomics() != null) return address.networkAtomics();
        Rdma rdma = channel.rdma();
        return rdma == null ? MemoryVariables.SHARE.name() : rdma.atomicsVariable();
    }

    Route leasedRoute() {
        return moved.computeIfAbsent(Service.ATOMIC, service -> channel.route(service, "fabric", atomicsVariable()));
    }

    Route rmaRoute(Service service, Rdma rdma) {
        Route route = moved.get(service);
        if (route == null) {
            route = channel.route(service, "rma", rdma.thresholdVariable());
            route.covers(rdma.threshold(), Long.MAX_VALUE);
            moved.put(service, route);
        }
        return route;
    }

    Route route(Service service, boolean isDirect) {
        Map<Service, Route> routes = isDirect ? direct : framed;
        Route route = routes.get(service);
        if (route == null) {
            String variable = service == Service.ATOMIC ? atomicsVariable() : MemoryVariables.SHARE.name();
            route = channel.route(service, isDirect ? "direct" : "frames", variable);
            routes.put(service, route);
        }
        return route;
    }
}
