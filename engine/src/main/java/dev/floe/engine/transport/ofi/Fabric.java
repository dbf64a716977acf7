package dev.floe.engine.transport.ofi;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.Raw;
import dev.floe.engine.spi.UnavailableException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One endpoint of libfabric, with the objects under it. A domain takes one call at a time, and any thread may end a
 * registration, so every call holds this monitor. None calls out of the package while it does.
 */
final class Fabric implements AutoCloseable {
    private static final int QUEUE_ENTRIES = 4096;
    private static final int MAX_ADDRESS_BYTES = 256;
    // More than any structure that is passed needs, since later releases add fields at the end.
    private static final int STRUCTURE_BYTES = 256;

    final Libfabric library;
    final ProviderInfo offer;
    private final Arena arena = Arena.ofShared();
    private final long result = structure();
    private final ArrayDeque<Long> opened = new ArrayDeque<>();
    private final Set<Long> registrations = new HashSet<>();
    private final long fabric;
    private final long domain;
    private final long addresses;
    private final long queue;
    private final long endpoint;
    private final FunctionEntry tryWait;
    private int waitDescriptor = -1;
    private boolean closed;

    /** A registered range: libfabric's object, and the names by which this side and peers refer to it. */
    record Registration(long object, long descriptor, long key) {}

    Fabric(Libfabric library, ProviderInfo offer) throws UnavailableException {
        this.library = library;
        this.offer = offer;
        try {
            if (offer.maxMessage() < OfiAddress.MIN_MESSAGE_BYTES)
                throw new UnavailableException("it carries only " + offer.maxMessage() + " bytes in a message");
            long info = offer.info();
            fabric = keep("fi_fabric", library.fabric.callInt(Raw.getLong(info + Abi.FI_INFO__FABRIC_ATTR), result, 0));
            domain = keep(
                    "fi_domain",
                    FunctionEntry.of(fabric, Abi.FID_FABRIC__OPS, Abi.FI_OPS_FABRIC__DOMAIN)
                            .call(info, result));
            addresses = openAddresses(info);
            queue = openQueue();
            endpoint = keep("fi_endpoint", ofDomain(Abi.FI_OPS_DOMAIN__ENDPOINT).call(info, result));
            library.check("fi_ep_bind", basic(endpoint, Abi.FI_OPS__BIND).call(addresses, 0));
            library.check("fi_ep_bind", basic(endpoint, Abi.FI_OPS__BIND).call(queue, Abi.FI_SEND | Abi.FI_RECV));
            library.check("fi_enable", basic(endpoint, Abi.FI_OPS__CONTROL).call(Abi.FI_ENABLE, 0));
            tryWait = FunctionEntry.of(fabric, Abi.FID_FABRIC__OPS, Abi.FI_OPS_FABRIC__TRYWAIT);
        } catch (UnavailableException e) {
            close();
            throw e;
        }
    }

    private long openAddresses(long info) throws UnavailableException {
        long attributes = structure();
        int type = Raw.getInt(Raw.getLong(info + Abi.FI_INFO__DOMAIN_ATTR) + Abi.FI_DOMAIN_ATTR__AV_TYPE);
        Raw.putInt(attributes + Abi.FI_AV_ATTR__TYPE, type);
        return keep("fi_av_open", ofDomain(Abi.FI_OPS_DOMAIN__AV_OPEN).call(attributes, result));
    }

    private long openQueue() throws UnavailableException {
        long attributes = structure();
        Raw.putLong(attributes + Abi.FI_CQ_ATTR__SIZE, QUEUE_ENTRIES);
        Raw.putInt(attributes + Abi.FI_CQ_ATTR__FORMAT, Abi.FI_CQ_FORMAT_MSG);
        Raw.putInt(attributes + Abi.FI_CQ_ATTR__WAIT_OBJ, Abi.FI_WAIT_FD);
        FunctionEntry open = ofDomain(Abi.FI_OPS_DOMAIN__CQ_OPEN);
        if (open.call(attributes, result) < 0) {
            Raw.putInt(attributes + Abi.FI_CQ_ATTR__WAIT_OBJ, Abi.FI_WAIT_NONE);
            return keep("fi_cq_open", open.call(attributes, result));
        }
        long waitable = keep("fi_cq_open", 0);
        if (basic(waitable, Abi.FI_OPS__CONTROL).call(Abi.FI_GETWAIT, result) == 0) waitDescriptor = Raw.getInt(result);
        return waitable;
    }

    private long keep(String call, int status) throws UnavailableException {
        library.check(call, status);
        long object = Raw.getLong(result);
        opened.push(object);
        return object;
    }

    private FunctionEntry ofDomain(int entry) {
        return FunctionEntry.of(domain, Abi.FID_DOMAIN__OPS, entry);
    }

    private static FunctionEntry basic(long object, int entry) {
        return FunctionEntry.of(object, Abi.FID__OPS, entry);
    }

    /** The caller holds this monitor while it calls the method. */
    FunctionEntry ofEndpoint(int table, int entry) {
        return FunctionEntry.of(endpoint, table, entry);
    }

    /** The caller holds this monitor while it calls the method. */
    FunctionEntry ofQueue(int entry) {
        return FunctionEntry.of(queue, Abi.FID_CQ__OPS, entry);
    }

    /** Gives zeroed memory that outlives the endpoint. */
    long allocate(long bytes, long alignment) {
        return arena.allocate(bytes, alignment).address();
    }

    long structure() {
        return allocate(STRUCTURE_BYTES, Long.BYTES);
    }

    synchronized byte[] name() throws UnavailableException {
        MemorySegment name = arena.allocate(MAX_ADDRESS_BYTES, Long.BYTES);
        Raw.putLong(result, MAX_ADDRESS_BYTES);
        library.check(
                "fi_getname", ofEndpoint(Abi.FID_EP__CM, Abi.FI_OPS_CM__GETNAME).call(name.address(), result));
        return name.asSlice(0, Raw.getLong(result)).toArray(ValueLayout.JAVA_BYTE);
    }

    /** Gives the number by which operations name the peer. */
    synchronized long insert(byte[] name) throws UnavailableException {
        try (Arena temporary = Arena.ofConfined()) {
            // The provider reads as much as its format holds, whatever the peer sent.
            MemorySegment padded = temporary.allocate(name.length + (long) MAX_ADDRESS_BYTES, Long.BYTES);
            padded.copyFrom(MemorySegment.ofArray(name));
            int count = FunctionEntry.of(addresses, Abi.FID_AV__OPS, Abi.FI_OPS_AV__INSERT)
                    .call(padded.address(), 1, result, 0, 0);
            library.check("fi_av_insert", count);
            if (count != 1) throw new UnavailableException(offer.provider() + " cannot resolve the peer's address");
            return Raw.getLong(result);
        }
    }

    synchronized Registration register(long address, long length, long access) {
        // A key that nobody can guess, where the choice is this side's.
        long key = Platform.randomLong() >>> (Long.SIZE - Byte.SIZE * Math.clamp(offer.keyBytes(), 1, Long.BYTES) + 1);
        int status = FunctionEntry.of(domain, Abi.FID_DOMAIN__MR, Abi.FI_OPS_MR__REG)
                .call(address, length, access, 0, key, 0, result, 0);
        if (status < 0) throw refusal("fi_mr_reg", status);
        long object = Raw.getLong(result);
        registrations.add(object);
        if (offer.demands(Abi.FI_MR_ENDPOINT)) {
            status = basic(object, Abi.FI_OPS__BIND).call(endpoint, 0);
            if (status == 0) status = basic(object, Abi.FI_OPS__CONTROL).call(Abi.FI_ENABLE, 0);
            if (status < 0) {
                deregister(object);
                throw refusal("fi_mr_enable", status);
            }
        }
        return new Registration(
                object, Raw.getLong(object + Abi.FID_MR__MEM_DESC), Raw.getLong(object + Abi.FID_MR__KEY));
    }

    private FloeException refusal(String call, int status) {
        return new RequestException(
                RequestException.Kind.NO_MEMORY, -1, library.describe(call, status) + ". Is 'ulimit -l' too low?");
    }

    /** A provider may refuse while the endpoint is open. The close then tries again. */
    synchronized void deregister(long object) {
        if (registrations.contains(object) && closeObject(object)) registrations.remove(object);
    }

    /** The descriptor that is readable when there is work, or -1 if the provider has none. */
    int waitDescriptor() {
        return waitDescriptor;
    }

    /** Whether it is safe to sleep on {@link #waitDescriptor()}. */
    synchronized boolean maySleep() {
        Raw.putLong(result, queue);
        return tryWait.call(result, 1) == 0;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** The endpoint goes first, which drops its operations; their memory goes last. */
    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        // Some providers instead keep an endpoint until the registrations that are bound to it have gone.
        if (!opened.isEmpty() && closeObject(opened.peek())) opened.pop();
        for (long object : List.copyOf(registrations)) deregister(object);
        while (!opened.isEmpty()) closeObject(opened.pop());
        arena.close();
    }

    private static boolean closeObject(long object) {
        return basic(object, Abi.FI_OPS__CLOSE).call(0, 0) != -Abi.FI_EBUSY;
    }
}
