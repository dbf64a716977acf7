package dev.floe.engine.transport.tcp;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Injection;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.BuiltInProvider;
import dev.floe.engine.transport.tcp.ConnectionManager.Arrival;
import dev.floe.engine.variable.Overrides;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One connection to each peer, made on first use. */
public final class TcpTransport implements Transport {
    public static final BuiltInProvider PROVIDER = new BuiltInProvider("tcp", 20, TcpTransport::new);

    // A system call in every poll would slow the other transports, so an unused one is looked at less often.
    private static final int POLLS_PER_QUIET_LOOK = 128;
    private static final int POLLS_PER_BUSY_LOOK = 8;
    private static final int TICKS_PER_HOST_CHECK = 10;

    private final TransportContext context;
    private final byte[] key = Platform.randomBytes(TcpAddress.KEY_BYTES);
    private final ConnectionManager manager;
    private final Acceptor acceptor;
    private final int frameSize;
    private final List<InetSocketAddress> sockets = new ArrayList<>();
    private final Map<Long, FrameWriter> writers = new HashMap<>();
    private final Map<Long, Integer> keepaliveSeconds = new HashMap<>();
    private final List<Connection> connections = new ArrayList<>();
    private final List<Connection> ready = new ArrayList<>();
    private int quietTicks = Integer.MAX_VALUE / 2;
    private int polls;
    private int ticks;

    private TcpTransport(TransportContext context) throws IOException {
        this.context = context;
        frameSize = Overrides.of(context).get(TcpVariables.FRAME_SIZE).intValue();
        manager = new ConnectionManager(context::wake);
        acceptor = new Acceptor(key, manager::answer);
        try {
            listen();
        } catch (IOException | RuntimeException e) {
            acceptor.close();
            throw e;
        }
        acceptor.start();
    }

    private void listen() throws IOException {
        if (context.isSingleHost()) {
            sockets.add(acceptor.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
            return;
        }
        IOException failure = null;
        for (Interfaces.Entry entry : Interfaces.select()) {
            try {
                if (sockets.size() < TcpAddress.MAX_SOCKETS)
                    sockets.add(acceptor.listen(new InetSocketAddress(entry.address(), 0)));
            } catch (OsException e) {
                failure = e;
            }
        }
        if (failure != null && sockets.isEmpty()) throw failure;
    }

    /** Through which a connection that a listener made becomes this transport's. */
    public ConnectionManager manager() {
        return manager;
    }

    @Override
    public byte[] address() {
        return new TcpAddress(key, TcpOptions.keepaliveSeconds(Overrides.of(context)), sockets).encode();
    }

    @Override
    public Link connect(Peer peer, byte[] address) throws UnavailableException {
        TcpAddress remote = TcpAddress.decode(address);
        keepaliveSeconds.put(peer.id(), remote.keepaliveSeconds());
        manager.dial(peer.id(), peer.localId(), remote);
        return writerTo(peer);
    }

    private FrameWriter writerTo(Peer peer) {
        return writers.computeIfAbsent(peer.id(), _ -> new FrameWriter(frameSize, () -> quietTicks = 0));
    }

    @Override
    public int progress() {
        int work = manager.hasArrivals() ? adoptArrivals() : 0;
        if (connections.isEmpty()) return work;
        if (ready.isEmpty() && quietTicks > 1 && ++polls % POLLS_PER_QUIET_LOOK != 0) return work;
        if (ready.isEmpty() || ++polls % POLLS_PER_BUSY_LOOK == 0) context.pollDescriptors();
        for (int i = ready.size() - 1; i >= 0; i--) {
            Connection connection = ready.get(i);
            if (connection.poll()) {
                quietTicks = 0;
                work++;
            } else if (!readsDirectly(connection)) {
                connection.listed = false;
                ready.remove(i);
            }
        }
        return work;
    }

    // Asking the poller first takes a second call. But each empty read holds the lock that an arriving packet needs,
    // which slows a stream; and it would use up the faults that are to be injected.
    private boolean readsDirectly(Connection connection) {
        return connections.size() == 1 && connection.mayBeAnswered() && quietTicks <= 1 && !Injection.ENABLED;
    }

    private void list(Connection connection) {
        if (!connection.listed) ready.add(connection);
        connection.listed = true;
    }

    private int adoptArrivals() {
        int count = 0;
        for (Arrival arrival = manager.nextArrival(); arrival != null; arrival = manager.nextArrival()) {
            Peer peer = context.peer(arrival.peer());
            if (peer == null) {
                if (arrival.socket() >= 0) Libc.close(arrival.socket());
            } else if (arrival.socket() < 0) {
                peer.lost(arrival.failure());
            } else {
                adopt(peer, arrival);
            }
            count++;
        }
        return count;
    }

    private void adopt(Peer peer, Arrival arrival) {
        try {
            FrameWriter writer = arrival.inputOnly() ? null : writerTo(peer);
            Connection connection = new Connection(context, peer, arrival.socket(), writer, this::list);
            connections.add(connection);
            list(connection);
        } catch (FloeException e) {
            Libc.close(arrival.socket());
            peer.lost("its connection could not be set up: " + e.getMessage());
        }
    }

    @Override
    public boolean arm() {
        boolean idle = !manager.hasArrivals();
        for (int i = 0; i < connections.size(); i++) {
            connections.get(i).arm();
            idle &= !connections.get(i).reader.isPaused();
        }
        return idle;
    }

    @Override
    public void tick() {
        quietTicks = Math.min(quietTicks + 1, 2);
        if (++ticks % TICKS_PER_HOST_CHECK != 0) return;
        for (Connection connection : connections)
            connection.checkHost(keepaliveSeconds.getOrDefault(connection.peer.id(), 0));
    }

    @Override
    public void forget(Peer peer) {
        manager.forget(peer.id());
        keepaliveSeconds.remove(peer.id());
        FrameWriter writer = writers.remove(peer.id());
        if (writer != null) writer.close();
        ready.removeIf(connection -> connection.peer.equals(peer));
        for (int i = connections.size() - 1; i >= 0; i--) {
            if (connections.get(i).peer.equals(peer)) connections.remove(i).close();
        }
    }

    @Override
    public List<Device> devices() {
        try {
            Map<String, List<Interfaces.Entry>> byName = new LinkedHashMap<>();
            for (Interfaces.Entry entry : Interfaces.select())
                byName.computeIfAbsent(entry.name(), _ -> new ArrayList<>()).add(entry);
            return byName.values().stream().map(this::device).toList();
        } catch (IOException e) {
            return List.of(new Device("none", "network", Map.of("problem", String.valueOf(e.getMessage()))));
        }
    }

    private Device device(List<Interfaces.Entry> entries) {
        Interfaces.Entry first = entries.getFirst();
        String addresses =
                entries.stream().map(entry -> entry.address().getHostAddress()).collect(Collectors.joining(", "));
        Map<String, String> attributes = new LinkedHashMap<>();
        attributes.put("addresses", addresses);
        attributes.put("mtu", Integer.toString(first.mtu()));
        attributes.put("max eager frame", Text.bytes(Link.PAYLOAD_LIMIT));
        attributes.put("max bulk frame", Text.bytes(frameSize));
        return new Device(first.name(), first.address().isLoopbackAddress() ? "loopback" : "network", attributes);
    }

    @Override
    public void close() {
        acceptor.close();
        manager.close();
        for (FrameWriter writer : writers.values()) writer.close();
        for (Connection connection : connections) connection.close();
        writers.clear();
        connections.clear();
        ready.clear();
    }
}
