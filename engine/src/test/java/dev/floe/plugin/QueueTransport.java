package dev.floe.plugin;

import dev.floe.engine.api.Region;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** A plug-in that joins the workers of one JVM, with nothing but the exported interfaces. */
public final class QueueTransport implements Transport, Rdma {
    private static final AtomicLong NUMBERS = new AtomicLong();
    private static final Map<Long, QueueTransport> OPEN = new ConcurrentHashMap<>();
    private static final Map<Long, MemorySegment> PINNED = new ConcurrentHashMap<>();

    private final long number = NUMBERS.incrementAndGet();
    private final Queue<Runnable> work = new ConcurrentLinkedQueue<>();
    private final TransportContext context;
    private final Set<Link.Capability> capabilities;
    private final boolean hasRdma;

    /** Offers frames alone. */
    public static class Plain implements TransportProvider {
        @Override
        public String name() {
            return "queues";
        }

        @Override
        public int priority() {
            return 90;
        }

        @Override
        public Transport open(TransportContext context) {
            return new QueueTransport(context, Set.of(), false);
        }
    }

    public static final class WithSharedMemory extends Plain {
        @Override
        public Transport open(TransportContext context) {
            return new QueueTransport(context, Set.of(Link.Capability.SHARED_MEMORY), false);
        }
    }

    public static final class WithRdma extends Plain {
        @Override
        public Transport open(TransportContext context) {
            return new QueueTransport(context, Set.of(), true);
        }
    }

    private QueueTransport(TransportContext context, Set<Link.Capability> capabilities, boolean hasRdma) {
        this.context = context;
        this.capabilities = capabilities;
        this.hasRdma = hasRdma;
        OPEN.put(number, this);
    }

    @Override
    public byte[] address() {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }

    @Override
    public Link connect(Peer peer, byte[] address) {
        QueueTransport target = OPEN.get(ByteBuffer.wrap(address).getLong());
        return new Link() {
            @Override
            public Set<Capability> capabilities() {
                return capabilities;
            }

            @Override
            public int maxPayload() {
                return 8192;
            }

            @Override
            public Outcome send(int header, long word, MemorySegment data, long offset, int length, boolean more) {
                MemorySegment copy =
                        MemorySegment.ofArray(data.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE));
                if (target == null) return Outcome.SENT;
                target.work.add(() -> {
                    Peer sender = target.context.peer(peer.localId());
                    if (sender != null) sender.receive(header, word, copy, 0, length);
                });
                target.context.wake();
                return Outcome.SENT;
            }
        };
    }

    @Override
    public int progress() {
        Runnable next = work.poll();
        if (next != null) next.run();
        return next == null ? 0 : 1;
    }

    @Override
    public boolean arm() {
        return work.isEmpty();
    }

    @Override
    public Rdma rdma() {
        return hasRdma ? this : null;
    }

    @Override
    public long threshold() {
        return 4096;
    }

    @Override
    public boolean reaches(Peer peer) {
        return true;
    }

    @Override
    public Pin pin(MemorySegment segment, Region.Access access) {
        long key = NUMBERS.incrementAndGet();
        // A network card goes by addresses, and knows nothing of arenas.
        PINNED.put(key, MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize()));
        return new Pin(segment, 0, key, 0, () -> PINNED.remove(key));
    }

    @Override
    public Transfer move(Peer peer, boolean inward, Pin local, long remoteAddress, long remoteKey, Watcher watcher) {
        AtomicBoolean claimed = new AtomicBoolean();
        work.add(() -> {
            MemorySegment near = PINNED.get(local.key());
            MemorySegment far = PINNED.get(remoteKey);
            boolean moves;
            synchronized (claimed) {
                moves = watcher.mayContinue() && far != null && !claimed.getAndSet(true);
                if (moves) MemorySegment.copy(inward ? far : near, 0, inward ? near : far, 0, near.byteSize());
            }
            watcher.ended(moves ? Ending.COMPLETE : Ending.STOPPED);
        });
        return _ -> {
            synchronized (claimed) {
                claimed.set(true);
                return true;
            }
        };
    }

    @Override
    public void forget(Peer peer) {}

    @Override
    public void close() {
        OPEN.remove(number);
    }
}
