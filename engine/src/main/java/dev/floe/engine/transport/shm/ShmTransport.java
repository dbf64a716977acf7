package dev.floe.engine.transport.shm;

import dev.floe.engine.os.Errno;
import dev.floe.engine.os.Libc;
import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.os.Sockets;
import dev.floe.engine.os.SpareDescriptor;
import dev.floe.engine.os.UnixSockets;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.ring.RingLink;
import dev.floe.engine.ring.RingReader;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import dev.floe.engine.transport.BuiltInProvider;
import dev.floe.engine.variable.Overrides;
import dev.floe.engine.variable.Settings;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A ring for each direction between two workers. The sender makes it as a file with no name and passes its descriptor
 * through the receiver's socket, so it can write at once, and nothing outlives the two processes.
 */
public final class ShmTransport implements Transport {
    public static final BuiltInProvider PROVIDER = new BuiltInProvider("shm", 80, ShmTransport::new);

    private static final int TOKEN_BYTES = 16;
    // The receiver's cookie, the sender's id and the size of the ring's data area.
    private static final int HELLO_BYTES = TOKEN_BYTES + 2 * Long.BYTES;

    private final TransportContext context;
    // The socket's name, which every user of the host can list, and then the cookie, which only peers know.
    private final byte[] address = Platform.randomBytes(2 * TOKEN_BYTES);
    private final Path directory;
    private final RingLayout layout;
    private final int listener;
    private final Set<Integer> awaitingHello = new HashSet<>();
    private final Inbox inbox = new Inbox();
    private final List<Outgoing> outgoing = new ArrayList<>();
    private final SpareDescriptor spare = new SpareDescriptor();
    private boolean accepting = true;
    private boolean closed;

    private record Outgoing(RingEnd end, RingLink link) {}

    private ShmTransport(TransportContext context) throws OsException {
        this.context = context;
        Overrides variables = Overrides.of(context);
        directory = Settings.path(ShmVariables.DIRECTORY.name(), variables.get(ShmVariables.DIRECTORY));
        layout = RingLayout.of(variables.get(ShmVariables.RING_SIZE));
        listener = Sockets.listen(socketAddress(address));
        context.watch(listener, false, this::acceptAll);
        spare.acquire();
    }

    private static MemorySegment socketAddress(byte[] address) {
        return UnixSockets.address("floe-" + HexFormat.of().formatHex(address, 0, TOKEN_BYTES));
    }

    @Override
    public byte[] address() {
        return address.clone();
    }

    @Override
    public Link connect(Peer peer, byte[] remote) throws UnavailableException {
        if (remote.length != address.length) throw new UnavailableException("the peer's address is damaged");
        int socket = -1;
        try {
            socket = Sockets.open(Sockets.AF_UNIX);
            int result = Sockets.connect(socket, socketAddress(remote));
            if (result == -Errno.ECONNREFUSED) {
                throw new UnavailableException("the peer is on another host or in another container, or has ended");
            }
            OsException.check(result, "connect");
            if (!UnixSockets.isSameUser(socket)) throw new UnavailableException("the peer belongs to another user");
            Link link = makeRing(peer, socket, remote);
            socket = -1;
            return link;
        } catch (OsException e) {
            throw new UnavailableException(String.valueOf(e.getMessage()));
        } finally {
            if (socket >= 0) Libc.close(socket);
        }
    }

    private Link makeRing(Peer peer, int socket, byte[] remote) throws OsException {
        try (SharedFile file = reserve()) {
            ByteBuffer hello = ByteBuffer.allocate(HELLO_BYTES).put(remote, TOKEN_BYTES, TOKEN_BYTES);
            UnixSockets.send(
                    socket,
                    hello.putLong(peer.localId()).putLong(layout.dataBytes()).array(),
                    file.descriptor());
            RingEnd end = new RingEnd(context, peer, socket, file, layout);
            RingLink link = new RingLink(end.address, layout, end::wakePeer);
            outgoing.add(new Outgoing(end, link));
            return link;
        }
    }

    private SharedFile reserve() throws OsException {
        try {
            return SharedFile.unnamed(directory, layout.totalBytes());
        } catch (OsException e) {
            Log.warnOnce(
                    "shm",
                    "cannot use shared memory: " + e.getMessage() + ". Falling back to tcp where it is"
                            + " allowed. Free some space, lower " + ShmVariables.RING_SIZE.name() + " or set "
                            + ShmVariables.DIRECTORY.name() + ".");
            throw e;
        }
    }

    private void acceptAll() {
        while (true) {
            int socket = accept();
            if (socket < 0) {
                if (!Errno.isRetry(socket)) pauseAccepting(-socket);
                return;
            }
            awaitingHello.add(socket);
            context.watch(socket, false, () -> readHello(socket));
            readHello(socket);
        }
    }

    private int accept() {
        int socket = Sockets.accept(listener);
        if (!Errno.isOutOfDescriptors(socket)) return socket;
        // The kernel looks for a descriptor before it looks for a caller.
        if (!Sockets.await(listener, Sockets.READABLE, 0)) return -Errno.EAGAIN;
        spare.close();
        return Sockets.accept(listener);
    }

    // The listener stays ready, so watching it would keep the worker from sleeping.
    private void pauseAccepting(int errno) {
        report("cannot accept a peer over shared memory: " + Errno.describe(errno));
        context.unwatch(listener);
        accepting = false;
    }

    private static void report(String problem) {
        ErrorLog.record("transport", -1, problem);
        Log.warnOnce("shm accept", problem);
    }

    private void readHello(int socket) {
        // The kernel drops a descriptor for which there is no room, and with it the ring and its messages.
        spare.close();
        try {
            if (UnixSockets.isSameUser(socket)) {
                byte[] hello = new byte[HELLO_BYTES];
                UnixSockets.Received received = UnixSockets.receive(socket, hello);
                if (Errno.isRetry(received.count())) return;
                try (SharedFile file = received.descriptor() < 0 ? null : SharedFile.adopt(received.descriptor())) {
                    if (received.count() == HELLO_BYTES && admit(socket, hello, file)) return;
                }
            }
            drop(socket);
        } catch (OsException e) {
            report("cannot take a peer's ring: " + e.getMessage());
            drop(socket);
        } finally {
            spare.acquire();
        }
    }

    private boolean admit(int socket, byte[] hello, @Nullable SharedFile file) throws OsException {
        if (!Arrays.equals(hello, 0, TOKEN_BYTES, address, TOKEN_BYTES, address.length)) return false;
        ByteBuffer fields = ByteBuffer.wrap(hello, TOKEN_BYTES, 2 * Long.BYTES);
        Peer peer = context.peer(fields.getLong());
        RingLayout theirs = RingLayout.of(fields.getLong());
        if (peer == null) return false;
        try {
            if (file == null) throw new OsException(Errno.EMFILE, Errno.describe(Errno.EMFILE));
            if (file.size() != theirs.totalBytes()) return false;
            inbox.add(new RingEnd(context, peer, socket, file, theirs), theirs);
        } catch (OsException e) {
            if (peer instanceof RingReader.FastPathPeer fastPathPeer)
                fastPathPeer.cannotAttach("this process cannot take its ring: " + e.getMessage());
            throw e;
        }
        awaitingHello.remove(socket);
        return true;
    }

    private void drop(int socket) {
        awaitingHello.remove(socket);
        context.unwatch(socket);
        Libc.close(socket);
    }

    @Override
    public void forget(Peer peer) {
        remove(peer::equals);
    }

    private void remove(Predicate<Peer> which) {
        inbox.remove(which);
        for (int i = outgoing.size() - 1; i >= 0; i--) {
            if (which.test(outgoing.get(i).end.peer)) outgoing.remove(i).end.close();
        }
    }

    @Override
    public int progress() {
        return inbox.poll();
    }

    @Override
    public boolean arm() {
        boolean idle = inbox.arm();
        for (int i = 0; i < outgoing.size(); i++) idle &= outgoing.get(i).link.arm();
        return idle;
    }

    @Override
    public void tick() {
        inbox.tick();
        spare.acquire();
        if (!accepting) context.watch(listener, false, this::acceptAll);
        accepting = true;
    }

    @Override
    public List<Device> devices() {
        Map<String, String> attributes = layout.describe();
        attributes.put(
                "directory", directory + ", " + Text.bytes(directory.toFile().getUsableSpace()) + " free");
        return List.of(new Device("memory", "intra-node", attributes));
    }

    @Override
    public void close() {
        if (closed) return;
        closed = true;
        remove(_ -> true);
        for (int socket : List.copyOf(awaitingHello)) drop(socket);
        drop(listener);
        spare.close();
    }
}
