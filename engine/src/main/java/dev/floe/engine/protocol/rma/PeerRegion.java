package dev.floe.engine.protocol.rma;

import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.RemoteRegion.Atomic;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.memory.region.PeerMapping;
import dev.floe.engine.memory.region.RegionKey;
import dev.floe.engine.memory.region.RegionRefcount;
import dev.floe.engine.os.Raw;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.CompletedRequest;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.WorkerLock;
import dev.floe.engine.protocol.rows.RecentOperations;
import dev.floe.engine.protocol.rows.Route;
import dev.floe.engine.schema.Service;
import dev.floe.engine.spi.Rdma;
import dev.floe.engine.spi.RdmaAtomics;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A peer's region as this worker sees it. It checks each access, and then makes it directly or sends it. */
final class PeerRegion implements RemoteRegion {
    private static final MemorySegment NO_RESULT = MemorySegment.ofArray(new long[0]);
    private static final ThreadLocal<MemorySegment> OLD_VALUE =
            ThreadLocal.withInitial(() -> MemorySegment.ofArray(new long[1]));

    private final WorkerLock lock;
    private final Operations operations;
    private final Progress progress;
    private final FrameInitiator initiator;
    private final RdmaInitiator byRdma;
    private final @Nullable Rdma rdma;
    private final Channel channel;
    private final RmaPeer peer;
    private final RegionKey key;
    private final RecentOperations history;
    private final long putKind;
    private final long getKind;
    private final long atomicKind;
    private final Route puts;
    private final Route gets;
    private final Route atomics;
    private final LocalBufferCheck readable = new LocalBufferCheck(Region.Access.READ_ONLY);
    private final LocalBufferCheck writable = new LocalBufferCheck(Region.Access.READ_WRITE);
    private @Nullable PeerMapping mapping;
    // The same, unless the owner leaves its atomics to its fabric.
    private @Nullable PeerMapping atomicMapping;
    private @Nullable LeasedAtomics leased;
    private boolean closed;

    PeerRegion(RemoteMemory service, Channel channel, RegionKey key, @Nullable PeerMapping mapping) {
        lock = service.lock;
        operations = service.operations;
        progress = service.progress;
        initiator = service.initiator;
        byRdma = service.byRdma;
        peer = service.peers.of(channel);
        this.channel = channel;
        this.key = key;
        this.mapping = mapping;
        atomicMapping = key.isWritable() && peer.hasFabricAtomics() ? null : mapping;
        // Only a region in an allocated buffer has a descriptor, and only such memory can be pinned.
        rdma = key.descriptor() < 0 ? null : channel.rdma();
        history = operations.recent;
        putKind = RecentOperations.kind(Service.PUT, true, channel.number(), 0);
        getKind = RecentOperations.kind(Service.GET, true, channel.number(), 0);
        atomicKind = RecentOperations.kind(Service.ATOMIC, true, channel.number(), 0);
        puts = peer.route(Service.PUT, mapping != null);
        gets = peer.route(Service.GET, mapping != null);
        atomics = peer.route(Service.ATOMIC, atomicMapping != null);
        if (mapping != null) peer.mapped.add(this);
    }

    @Override
    public String name() {
        return key.name();
    }

    @Override
    public long length() {
        return key.length();
    }

    @Override
    public Region.Access access() {
        return key.access();
    }

    @Override
    public boolean isDirect() {
        return atomicMapping != null;
    }

    @Override
    public void put(long offset, MemorySegment source) {
        transfer(Service.PUT, offset, source, true).await();
    }

    @Override
    public void get(long offset, MemorySegment target) {
        transfer(Service.GET, offset, target, true).await();
    }

    @Override
    public Request iput(long offset, MemorySegment source) {
        return transfer(Service.PUT, offset, source, false);
    }

    @Override
    public Request iget(long offset, MemorySegment target) {
        return transfer(Service.GET, offset, target, false);
    }

    @Override
    public long atomicLong(Atomic operation, long offset, long operand) {
        return fetch(Atomics.code(operation), offset, Long.BYTES, operand, 0);
    }

    @Override
    public int atomicInt(Atomic operation, long offset, int operand) {
        return (int) fetch(Atomics.code(operation), offset, Integer.BYTES, operand, 0);
    }

    @Override
    public long compareAndSwapLong(long offset, long expected, long value) {
        return fetch(Atomics.COMPARE_AND_SWAP, offset, Long.BYTES, value, expected);
    }

    @Override
    public int compareAndSwapInt(long offset, int expected, int value) {
        return (int) fetch(Atomics.COMPARE_AND_SWAP, offset, Integer.BYTES, value, expected);
    }

    @Override
    public Request iatomicLong(Atomic operation, long offset, long operand) {
        return atomic(Atomics.code(operation), offset, Long.BYTES, operand, 0, null);
    }

    @Override
    public Request iatomicInt(Atomic operation, long offset, int operand) {
        return atomic(Atomics.code(operation), offset, Integer.BYTES, operand, 0, null);
    }

    @Override
    public Request iatomicLong(Atomic operation, long offset, long operand, MemorySegment result) {
        return atomic(Atomics.code(operation), offset, Long.BYTES, operand, 0, result);
    }

    @Override
    public Request iatomicInt(Atomic operation, long offset, int operand, MemorySegment result) {
        return atomic(Atomics.code(operation), offset, Integer.BYTES, operand, 0, result);
    }

    @Override
    public Request icompareAndSwapLong(long offset, long expected, long value, MemorySegment result) {
        return atomic(Atomics.COMPARE_AND_SWAP, offset, Long.BYTES, value, expected, result);
    }

    @Override
    public Request icompareAndSwapInt(long offset, int expected, int value, MemorySegment result) {
        return atomic(Atomics.COMPARE_AND_SWAP, offset, Integer.BYTES, value, expected, result);
    }

    @Override
    public void close() {
        lock.enter();
        try {
            closed = true;
            unmap();
        } finally {
            lock.exit();
        }
    }

    @Override
    public String toString() {
        return "region '" + key.name() + "' (" + key.length() + " bytes) of " + channel.label();
    }

    long token() {
        return key.token();
    }

    void unmap() {
        PeerMapping mapped = mapping;
        mapping = null;
        atomicMapping = null;
        peer.mapped.remove(this);
        if (mapped != null) mapped.close();
    }

    void accept(RdmaAtomics.Lease lease) {
        Rdma network = channel.rdma();
        RdmaAtomics fabric = network == null ? null : network.atomics();
        if (network != null && fabric != null && network.reaches(channel) && (leased == null || leased.hasEnded()))
            leased = new LeasedAtomics(operations, initiator, channel, fabric, lease);
    }

    /** Fails a request that the owner has refused. */
    void fail(Operation request, AccessStatus verdict) {
        fail(request, RemoteAccess.of(request).offset, request.length, verdict.reason);
    }

    private void fail(Operation request, long offset, long length, String reason) {
        request.fail(
                RequestException.Kind.ACCESS,
                "access error in " + this + ", " + length + " bytes at offset " + offset + ": " + reason);
    }

    private Request transfer(Service service, long offset, MemorySegment local, boolean blocking) {
        if (blocking) progress.requireMayBlock();
        boolean put = service == Service.PUT;
        long length = local.byteSize();
        lock.enterOpen();
        try {
            Request refused = admit(service, offset, length, local);
            if (refused != null) return refused;
            PeerMapping direct = mapping;
            if (direct == null) {
                Request request = sendTransfer(begin(service, offset, length, local, blocking));
                return blocking ? request : operations.guard(request, service);
            }
            try {
                (put ? puts : gets).countSent(length);
                if (put) Raw.copy(local, 0, Raw.ALL, direct.address() + offset, length);
                else Raw.copy(Raw.ALL, direct.address() + offset, local, 0, length);
            } finally {
                RegionRefcount.leave(direct.refcount());
            }
            return blocking ? CompletedRequest.REQUEST : operations.guard(CompletedRequest.REQUEST, service);
        } finally {
            lock.exit();
        }
    }

    private long fetch(int code, long offset, int size, long operand, long expected) {
        progress.requireMayBlock();
        Request request;
        lock.enterOpen();
        try {
            request = admit(Service.ATOMIC, offset, size, null);
            if (request == null) {
                if (atomicMapping != null) return apply(atomicMapping, code, offset, size, operand, expected);
                request = send(begin(Service.ATOMIC, offset, size, OLD_VALUE.get(), true), code, operand, expected);
            }
        } finally {
            lock.exit();
        }
        request.await();
        return Atomics.load(OLD_VALUE.get(), size);
    }

    private Request atomic(
            int code, long offset, int size, long operand, long expected, @Nullable MemorySegment result) {
        lock.enterOpen();
        try {
            Request refused = admit(Service.ATOMIC, offset, size, result);
            if (refused != null) return refused;
            if (atomicMapping == null) {
                MemorySegment target = result == null ? NO_RESULT : result;
                return operations.guard(
                        send(begin(Service.ATOMIC, offset, size, target, false), code, operand, expected));
            }
            long old = apply(atomicMapping, code, offset, size, operand, expected);
            if (result != null) Atomics.store(result, size, old);
            return operations.guard(CompletedRequest.REQUEST, Service.ATOMIC);
        } finally {
            lock.exit();
        }
    }

    private long apply(PeerMapping direct, int code, long offset, int size, long operand, long expected) {
        try {
            atomics.countSent(size);
            return Atomics.apply(Raw.ALL, Raw.ranged(direct.address() + offset), size, code, operand, expected);
        } finally {
            RegionRefcount.leave(direct.refcount());
        }
    }

    /** Gives a failed request for an access that cannot work. Else a direct one has entered the refcount, and must leave. */
    private @Nullable Request admit(Service service, long offset, long length, @Nullable MemorySegment local) {
        // A loop of direct accesses must still serve other peers, and notice that this one died.
        progress.pollIfDue();
        history.add(
                service == Service.ATOMIC ? atomicKind : service == Service.PUT ? putKind : getKind, offset, length);
        String obstacle = remoteObstacle(service, offset, length);
        if (obstacle == null && local != null) obstacle = localObstacle(service, length, local);
        PeerMapping direct = service == Service.ATOMIC ? atomicMapping : mapping;
        if (obstacle == null && direct != null && !RegionRefcount.enter(direct.refcount(), key.token())) {
            obstacle = AccessStatus.REVOKED.reason;
        }
        return obstacle == null ? null : refuse(service, offset, length, obstacle);
    }

    private @Nullable String remoteObstacle(Service service, long offset, long length) {
        if (closed) return "it was closed on this side";
        AccessStatus verdict =
                AccessStatus.judge(key.length(), key.isWritable(), offset, length, service != Service.GET);
        if (verdict != AccessStatus.ALLOWED) return verdict.reason;
        boolean unaligned = service == Service.ATOMIC && ((key.skew() + offset) & (length - 1)) != 0;
        return unaligned ? AccessStatus.UNALIGNED.reason : null;
    }

    private @Nullable String localObstacle(Service service, long length, MemorySegment local) {
        String obstacle = local.byteSize() < length
                ? "it is too short for the result"
                : (service == Service.PUT ? readable : writable).obstacle(local);
        return obstacle == null ? null : describeLocal(local, obstacle);
    }

    private static String describeLocal(MemorySegment local, String obstacle) {
        String place = local.isNative() ? "at 0x" + Long.toHexString(local.address()) : "on the heap";
        return "the local segment, " + local.byteSize() + " bytes " + place + ", cannot be used: " + obstacle;
    }

    private Request refuse(Service service, long offset, long length, String reason) {
        Operation request = operations.begin(service, channel);
        request.outbound = true;
        fail(request, offset, length, reason);
        return request;
    }

    private Operation begin(Service service, long offset, long length, MemorySegment local, boolean blocking) {
        if (blocking) progress.requireOutsideHandler();
        lock.requireShared(local);
        Operation request = operations.begin(service, channel).buffer(local, 0, length);
        RemoteAccess access = RemoteAccess.of(request);
        access.region = this;
        access.offset = offset;
        request.tag = offset;
        return request;
    }

    private Request sendTransfer(Operation request) {
        if (rdma != null && request.length >= rdma.threshold() && byRdma.start(request, channel, rdma)) {
            peer.rmaRoute(request.service, rdma).countSent(request.length);
            return request;
        }
        (request.service == Service.PUT ? puts : gets).countSent(request.length);
        return send(request);
    }

    private Operation send(Operation atomic, int code, long operand, long expected) {
        RemoteAccess access = RemoteAccess.of(atomic);
        access.code = code;
        access.operand = operand;
        access.expected = expected;
        if (leased != null && leased.start(atomic)) {
            peer.leasedRoute().countSent(atomic.length);
            return atomic;
        }
        atomics.countSent(atomic.length);
        return send(atomic);
    }

    private Operation send(Operation request) {
        initiator.submit(request, channel);
        return request;
    }
}
