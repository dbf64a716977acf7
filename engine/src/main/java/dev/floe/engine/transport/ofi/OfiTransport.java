package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.os.Platform;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.BuiltInProvider;
import dev.floe.engine.transport.TransportVariables;
import dev.floe.engine.transport.tcp.TcpTransport;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Selection;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Frames as reliable datagrams of libfabric. Such an endpoint tells nothing of a peer's end, so an idle TCP connection
 * runs beside each link as its lifeline: the peer's kernel closes it on death, and keeps it up through a pause.
 */
public final class OfiTransport implements Transport, Rdma {
    public static final BuiltInProvider PROVIDER = new BuiltInProvider("ofi", 50, OfiTransport::open);

    private static final String HOW_TO_ASK = "; name it in transport, or set transport_ofi_provider";

    private final CloseStack whole;
    private final Fabric fabric;
    private final WorkQueue queues;
    private final ReceiveQueue arrivals;
    private final MemoryRegistrations pins;
    private final BackgroundProgress background;
    private final Runnable wake;
    private final @Nullable String missingAtomics;
    private final @Nullable OfiAtomics atomics;
    private final Transport lifelines;
    private final OfiAddress address;
    private final List<OfiLink> links = new ArrayList<>();
    private final List<OfiTransfer> transfers = new ArrayList<>();

    private OfiTransport(
            TransportContext context, Fabric fabric, Transport lifelines, CloseStack resources, CloseStack whole)
            throws UnavailableException {
        this.fabric = fabric;
        this.lifelines = lifelines;
        this.whole = whole;
        ProviderInfo offer = fabric.offer;
        int messageBytes = (int) Math.min(OfiVariables.FRAME_SIZE.get(), offer.maxMessage());
        // The endpoint must drop its operations before the cache lets their memory go.
        pins = resources.push(new MemoryRegistrations(fabric));
        resources.push(fabric);
        wake = context::wake;
        queues = new WorkQueue(fabric, messageBytes);
        long cookie = Platform.randomLong();
        arrivals = new ReceiveQueue(context, queues, cookie);
        String dialect = offer.provider() + " with address format " + offer.addressFormat();
        boolean wanted = OfiVariables.wantsFabricAtomics();
        missingAtomics = wanted ? AtomicQueue.lack(fabric) : null;
        if (missingAtomics != null) Log.warnOnce("ofi atomics", "atomics are made " + describeAtomics());
        atomics = wanted && missingAtomics == null ? new OfiAtomics(queues, this::linkTo, wake) : null;
        address = new OfiAddress(dialect, cookie, messageBytes, fabric.name(), lifelines.address());
        int descriptor = fabric.waitDescriptor();
        if (descriptor >= 0) {
            context.watch(descriptor, false, () -> {});
            resources.push(() -> context.unwatch(descriptor));
        }
        background = resources.push(new BackgroundProgress(this::progressInBackground, wake));
    }

    /** Loading libfabric is slow, so it happens only on request or where it may pay. */
    private static Transport open(TransportContext context) throws UnavailableException {
        Selection selection = Overrides.of(context).get(TransportVariables.SELECTION);
        boolean asked = selection.isInclude() || !OfiVariables.PROVIDER.get().isBlank();
        if (!asked && context.isSingleHost()) throw new UnavailableException("not needed on one host" + HOW_TO_ASK);
        if (!asked && !Libfabric.hasDevices("infiniband") && !Libfabric.hasDevices("cxi")) {
            throw new UnavailableException("this host has no RDMA device" + HOW_TO_ASK);
        }

        CloseStack whole = new CloseStack();
        try (SignalGuard _ = new SignalGuard()) {
            return openFirstThatWorks(context, asked, whole);
        } catch (UnavailableException | RuntimeException e) {
            whole.closeAfter(e);
            throw e;
        }
    }

    // A card may be down, have no queue left, or refuse to register the first buffers.
    private static Transport openFirstThatWorks(TransportContext context, boolean asked, CloseStack whole)
            throws UnavailableException {
        Libfabric library = Libfabric.load();
        List<ProviderInfo> offers =
                whole.push(new ProviderQuery(library)).suitable(context.isSingleHost(), asked, context.rank());
        Transport lifelines = whole.push(TcpTransport.PROVIDER.open(context));
        Set<String> failures = new LinkedHashSet<>();
        for (ProviderInfo offer : offers) {
            CloseStack resources = whole.push(new CloseStack());
            try {
                return new OfiTransport(context, new Fabric(library, offer), lifelines, resources, whole);
            } catch (UnavailableException | RequestException e) {
                resources.closeAfter(e);
                failures.add(offer.provider() + " on " + offer.domain() + " does not open: " + e.getMessage());
            }
        }
        throw new UnavailableException(String.join("; ", failures));
    }

    @Override
    public byte[] address() {
        return address.encode();
    }

    @Override
    public Link connect(Peer peer, byte[] encoded) throws UnavailableException {
        if (peer.id() < 0) throw new UnavailableException("it serves only the ranks of a job");
        OfiAddress remote = OfiAddress.decode(encoded);
        if (!remote.dialect().equals(address.dialect())) {
            throw new UnavailableException(
                    "the peer uses " + Text.printable(remote.dialect()) + ", and this side " + address.dialect());
        }
        long destination = fabric.insert(remote.name());
        Link lifeline = peer.isSelf() ? null : lifelines.connect(peer, remote.lifeline());
        OfiLink link = new OfiLink(queues, peer, destination, remote, lifeline);
        links.add(link);
        return link;
    }

    @Override
    public void forget(Peer peer) {
        for (int i = links.size() - 1; i >= 0; i--) {
            if (links.get(i).peer.equals(peer)) links.remove(i).fail("the link was closed");
        }
        arrivals.forget(peer);
        lifelines.forget(peer);
    }

    @Override
    public int progress() {
        background.relieve();
        int work = arrivals.poll() + lifelines.progress();
        if (atomics != null) work += atomics.poll();
        for (int i = transfers.size() - 1; i >= 0; i--) {
            if (transfers.get(i).advance()) {
                transfers.remove(i);
                work++;
            }
        }
        return work;
    }

    private boolean progressInBackground() {
        synchronized (fabric) {
            boolean reaped = queues.reap() > 0;
            arrivals.setAside();
            if (atomics != null) atomics.advance();
            if (reaped) wake.run();
            return reaped;
        }
    }

    @Override
    public boolean arm() {
        boolean idle = lifelines.arm();
        boolean canWake = fabric.waitDescriptor() >= 0;
        synchronized (fabric) {
            idle &= queues.reap() == 0 && arrivals.isIdle();
            if (atomics != null) {
                atomics.advance();
                idle &= !atomics.hasNews();
            }
            idle = idle && (!canWake || fabric.maySleep());
            // A post may have been turned away.
            canWake &= atomics == null || !atomics.isUnderWay();
            for (int i = 0; i < links.size(); i++) canWake &= !links.get(i).wasRefused();
            for (int i = 0; i < transfers.size(); i++)
                canWake &= !transfers.get(i).isDue();
        }
        if (idle && !canWake) background.wakeSoon();
        return idle;
    }

    @Override
    public void tick() {
        lifelines.tick();
        arrivals.tick();
        String broken = queues.failure();
        for (int i = 0; i < links.size(); i++) {
            OfiLink link = links.get(i);
            if (broken != null) link.fail(broken);
            link.tick();
            String failure = link.failure();
            if (failure != null) link.peer.lost("the fabric failed in " + failure);
        }
    }

    @Override
    public Rdma rdma() {
        return this;
    }

    @Override
    public long threshold() {
        return fabric.offer.hasRma() ? OfiVariables.RMA_THRESHOLD.get() : Long.MAX_VALUE;
    }

    @Override
    public String thresholdVariable() {
        return OfiVariables.RMA_THRESHOLD.name();
    }

    @Override
    public boolean reaches(Peer peer) {
        return linkTo(peer).isOnFabric();
    }

    @Override
    public Pin pin(MemorySegment segment, Region.Access access) {
        return pins.pin(segment, access);
    }

    @Override
    public Transfer move(Peer peer, boolean inward, Pin local, long remoteAddress, long remoteKey, Watcher watcher) {
        OfiTransfer transfer = new OfiTransfer(queues, linkTo(peer), inward, local, remoteAddress, remoteKey, watcher);
        transfers.add(transfer);
        return transfer;
    }

    private OfiLink linkTo(Peer peer) {
        for (OfiLink link : links) {
            if (link.peer.equals(peer)) return link;
        }
        throw new IllegalStateException("there is no link to the peer");
    }

    @Override
    public @Nullable RdmaAtomics atomics() {
        return atomics;
    }

    @Override
    public String atomicsVariable() {
        return OfiVariables.ATOMICS.name();
    }

    private String describeAtomics() {
        if (missingAtomics != null)
            return "by the CPU, because " + fabric.offer.provider() + " has no " + missingAtomics;
        return atomics != null ? "by the fabric" : "by the CPU (" + OfiVariables.ATOMICS.name() + ")";
    }

    @Override
    public List<Device> devices() {
        ProviderInfo offer = fabric.offer;
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("library", fabric.library.toString());
        attributes.put("provider", offer.provider());
        attributes.put("fabric", offer.network());
        attributes.put("max eager frame", Text.bytes(queues.bufferBytes - MessageHeader.BYTES));
        attributes.put("max inject", Text.bytes(offer.maxInject()));
        attributes.put("rma", threshold() == Long.MAX_VALUE ? "no" : "from " + Text.bytes(threshold()));
        attributes.put("atomics", describeAtomics());
        attributes.put("wake-up", fabric.waitDescriptor() >= 0 ? "descriptor" : "timer");
        String type = offer.isLoopback() ? "loopback" : "network";
        return List.of(new Device(offer.domain(), type, attributes));
    }

    @Override
    public void close() {
        links.clear();
        transfers.clear();
        whole.close();
    }
}
