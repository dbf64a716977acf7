package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Text;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.transport.Mover;
import dev.floe.engine.transport.tcp.TcpProvider;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Frames as reliable datagrams of libfabric. Such an endpoint tells nothing of a peer's end, so an idle TCP connection
 * runs beside each link as its lifeline: the peer's kernel closes it on death, and keeps it up through a pause.
 */
final class OfiTransport implements Transport, Mover {
    private final CloseStack resources;
    private final Fabric fabric;
    private final Queues queues;
    private final Arrivals arrivals;
    private final Pins pins;
    private final Alarm alarm;
    private final Transport lifelines;
    private final OfiAddress address;
    private final List<OfiLink> links = new ArrayList<>();
    private final List<OfiTransfer> transfers = new ArrayList<>();

    private OfiTransport(TransportContext context, boolean asked, CloseStack resources) throws UnavailableException {
        this.resources = resources;
        Library library = Library.load();
        Offer offer = resources.push(new Offers(library)).choose(context.isSingleHost(), asked);
        int messageBytes = (int) Math.min(OfiVariables.FRAME_SIZE.get(), offer.maxMessage());
        if (messageBytes < OfiAddress.LEAST_MESSAGE_BYTES) {
            throw new UnavailableException(offer.provider() + " carries only " + messageBytes + " bytes in a message");
        }
        lifelines = resources.push(new TcpProvider().open(context));
        fabric = new Fabric(library, offer);
        // The endpoint must drop its operations before the cache lets their memory go.
        pins = resources.push(new Pins(fabric));
        resources.push(fabric);
        alarm = resources.push(new Alarm(context::wake));
        queues = new Queues(fabric, messageBytes);
        long cookie = ByteBuffer.wrap(Platform.randomBytes(Long.BYTES)).getLong();
        arrivals = new Arrivals(context, queues, cookie);
        String dialect = offer.provider() + " with address format " + offer.addressFormat();
        address = new OfiAddress(dialect, cookie, messageBytes, fabric.name(), lifelines.address());
        int descriptor = fabric.waitDescriptor();
        if (descriptor >= 0) {
            context.watch(descriptor, false, () -> {});
            resources.push(() -> context.unwatch(descriptor));
        }
    }

    static Transport open(TransportContext context, boolean asked) throws UnavailableException {
        CloseStack resources = new CloseStack();
        try (SignalGuard _ = new SignalGuard()) {
            return new OfiTransport(context, asked, resources);
        } catch (RequestException e) {
            resources.closeAfter(e);
            throw new UnavailableException(String.valueOf(e.getMessage()), e);
        } catch (UnavailableException | RuntimeException e) {
            resources.closeAfter(e);
            throw e;
        }
    }

    @Override
    public byte[] address() {
        return address.encode();
    }

    @Override
    public Link connect(Peer peer, byte[] encoded) throws UnavailableException {
        if (peer.id() < 0) throw new UnavailableException("it serves only the ranks of a job");
        OfiAddress remote = OfiAddress.decode(encoded);
        if (!remote.dialect.equals(address.dialect)) {
            throw new UnavailableException(
                    "the peer uses " + Text.printable(remote.dialect) + ", and this side " + address.dialect);
        }
        OfiLink link = new OfiLink(queues, peer, fabric.insert(remote.name), remote);
        if (!peer.isSelf()) lifelines.connect(peer, remote.lifeline);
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
        int work = arrivals.poll() + lifelines.progress();
        for (int i = transfers.size() - 1; i >= 0; i--) {
            if (transfers.get(i).advance()) {
                transfers.remove(i);
                work++;
            }
        }
        return work;
    }

    @Override
    public boolean arm() {
        boolean idle = lifelines.arm();
        boolean canWake = fabric.waitDescriptor() >= 0;
        synchronized (fabric) {
            idle &= queues.reap() == 0 && arrivals.isIdle() && (!canWake || fabric.maySleep());
            for (int i = 0; i < links.size(); i++) canWake &= !links.get(i).wasRefused();
            for (int i = 0; i < transfers.size(); i++)
                canWake &= !transfers.get(i).isDue();
        }
        if (idle && !canWake) alarm.set();
        return idle;
    }

    @Override
    public void tick() {
        lifelines.tick();
        for (int i = 0; i < links.size(); i++) {
            String failure = links.get(i).failure();
            if (failure != null) links.get(i).peer.lost("the fabric failed in " + failure);
        }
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
    public Pin pin(MemorySegment segment, Region.Access access) {
        return pins.pin(segment, access);
    }

    @Override
    public Transfer move(Peer peer, boolean inward, Pin local, long remoteAddress, long remoteKey, Watcher watcher) {
        for (OfiLink link : links) {
            if (!link.peer.equals(peer)) continue;
            OfiTransfer transfer = new OfiTransfer(queues, link, inward, local, remoteAddress, remoteKey, watcher);
            transfers.add(transfer);
            return transfer;
        }
        throw new IllegalStateException("there is no link to the peer");
    }

    @Override
    public List<Device> devices() {
        Offer offer = fabric.offer;
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("library", fabric.library.toString());
        attributes.put("provider", offer.provider());
        attributes.put("fabric", offer.network());
        attributes.put("max eager frame", Text.bytes(queues.bufferBytes - Envelope.BYTES));
        attributes.put("max inject", Text.bytes(offer.maxInject()));
        attributes.put("rma", threshold() == Long.MAX_VALUE ? "no" : "from " + Text.bytes(threshold()));
        attributes.put("wake-up", fabric.waitDescriptor() >= 0 ? "descriptor" : "timer");
        String type = offer.isWithinHost() ? "intra-node" : offer.isLoopback() ? "loopback" : "network";
        return List.of(new Device(offer.domain(), type, attributes));
    }

    @Override
    public void close() {
        links.clear();
        transfers.clear();
        resources.close();
    }
}
