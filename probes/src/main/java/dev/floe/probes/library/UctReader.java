package dev.floe.probes.library;

import static dev.floe.probes.library.UcxReader.check;
import static dev.floe.probes.library.UcxReader.made;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.library.UcxDevices.Capabilities;
import dev.floe.probes.library.UcxDevices.Distance;
import dev.floe.probes.library.UcxDevices.MemoryDomain;
import dev.floe.probes.library.UcxDevices.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Opens each of UCX's transports through UCT. The offsets are those of its public structures, alike in 1.13 and 1.22. */
final class UctReader {
    private static final int ROOM = 4096;
    private static final long COMPONENT_DOMAIN_COUNT = 2;
    private static final long COMPONENT_DOMAINS = 4;
    private static final int DOMAIN_NAME_BYTES = 16;
    private static final int RESOURCE_BYTES = 52;
    private static final long INTERFACE_OPEN_MODE_AND_DEVICE = 6;
    private static final int UNKNOWN_DEVICE = 255;
    private static final double NANOS = 1e9;

    private static final List<String> TYPES = List.of("network", "intra-node", "accelerator", "loopback");
    private static final List<String> ATOMICS = List.of("add", "and", "or", "xor", "swap", "cswap");

    /** The capability bit of an operation, and where {@code uct_iface_attr_t} has its largest size. */
    private record Operation(String name, int bit, int offset) {}

    private static final List<Operation> OPERATIONS = List.of(
            new Operation("put_short", 4, 0),
            new Operation("put_bcopy", 5, 8),
            new Operation("put_zcopy", 6, 24),
            new Operation("get_short", 8, 56),
            new Operation("get_bcopy", 9, 64),
            new Operation("get_zcopy", 10, 80),
            new Operation("am_short", 0, 112),
            new Operation("am_bcopy", 1, 120),
            new Operation("am_zcopy", 2, 136),
            new Operation("tag_short", 50, 208),
            new Operation("tag_bcopy", 51, 216),
            new Operation("tag_zcopy", 52, 224),
            new Operation("tag_rndv_zcopy", 53, 240));

    private final CLibrary ucx;
    private final long worker;

    UctReader(CLibrary ucx) {
        this.ucx = ucx;
        long async = made(ucx, "ucs_async_context_create", 2); // UCS_ASYNC_MODE_THREAD_MUTEX
        worker = made(ucx, "uct_worker_create", async, 0);
    }

    /** Opens only the transport of this name, unless the name is empty. */
    UcxDevices read(String only) {
        MemorySegment components = CLibrary.cell();
        MemorySegment count = CLibrary.cell();
        check(ucx, "uct_query_components", components, count);
        List<Transport> transports = new ArrayList<>();
        for (long i = 0; i < count.get(JAVA_INT, 0); i++) {
            long component = CLibrary.pointer(components.get(JAVA_LONG, 0), i * Long.BYTES);
            for (String domain : domains(component)) {
                try {
                    transports.addAll(transports(component, domain, only));
                } catch (FloeException e) {
                    System.err.println("memory domain " + domain + ": " + e.getMessage());
                }
            }
        }
        return new UcxDevices(transports, distances());
    }

    private List<String> domains(long component) {
        MemorySegment attributes = room();
        attributes.set(JAVA_LONG, 0, COMPONENT_DOMAIN_COUNT);
        if ((byte) ucx.call("uct_component_query", component, attributes) != 0) return List.of();

        int count = attributes.get(JAVA_INT, 24);
        MemorySegment names = Arena.global().allocate((count + 1L) * DOMAIN_NAME_BYTES);
        attributes.set(JAVA_LONG, 0, COMPONENT_DOMAINS);
        attributes.set(JAVA_LONG, 32, names.address());
        check(ucx, "uct_component_query", component, attributes);
        return LongStream.range(0, count)
                .mapToObj(i -> names.getString(i * DOMAIN_NAME_BYTES))
                .toList();
    }

    private List<Transport> transports(long component, String domainName, String only) {
        long domain = made(ucx, "uct_md_open", component, domainName, made(ucx, "uct_md_config_read", component, 0, 0));
        MemorySegment attributes = room();
        check(ucx, "uct_md_query", domain, attributes);
        long flags = attributes.get(JAVA_LONG, 16);
        MemoryDomain memory = new MemoryDomain(
                domainName,
                has(flags, 0) ? limit(attributes, 0) : 0,
                has(flags, 1) ? limit(attributes, 8) : 0,
                has(flags, 1) ? attributes.get(JAVA_DOUBLE, 56) * NANOS : 0);

        MemorySegment resources = CLibrary.cell();
        MemorySegment count = CLibrary.cell();
        check(ucx, "uct_md_query_tl_resources", domain, resources, count);
        List<Transport> transports = new ArrayList<>();
        for (long i = 0; i < count.get(JAVA_INT, 0); i++) {
            MemorySegment resource = CLibrary.at(resources.get(JAVA_LONG, 0) + i * RESOURCE_BYTES);
            if (only.isEmpty() || only.equals(resource.getString(0)))
                transports.add(transport(domain, memory, resource));
        }
        return transports;
    }

    private Transport transport(long domain, MemoryDomain memory, MemorySegment resource) {
        String name = resource.getString(0);
        String device = resource.getString(10);
        int typeNumber = resource.get(JAVA_INT, 44);
        String type = typeNumber < TYPES.size() ? TYPES.get(typeNumber) : "unknown";
        int system = Byte.toUnsignedInt(resource.get(JAVA_BYTE, 48));
        String systemDevice = system == UNKNOWN_DEVICE ? "" : deviceName(system);

        MemorySegment parameters = room();
        parameters.set(JAVA_LONG, 0, INTERFACE_OPEN_MODE_AND_DEVICE);
        parameters.set(JAVA_LONG, 136, 1); // UCT_IFACE_OPEN_MODE_DEVICE
        parameters.set(JAVA_LONG, 144, resource.address());
        parameters.set(JAVA_LONG, 152, resource.address() + 10);
        try {
            long settings = made(ucx, "uct_md_iface_config_read", domain, name, 0, 0);
            long opened = made(ucx, "uct_iface_open", domain, worker, parameters, settings);
            MemorySegment attributes = room();
            check(ucx, "uct_iface_query", opened, attributes);
            // An open interface may own a segment of shared memory, which would outlive this process.
            ucx.call("uct_iface_close", opened);
            return new Transport(name, device, "", type, systemDevice, memory, capabilities(attributes));
        } catch (FloeException e) {
            return new Transport(name, device, String.valueOf(e.getMessage()), type, systemDevice, memory, null);
        }
    }

    private static Capabilities capabilities(MemorySegment attributes) {
        long flags = attributes.get(JAVA_LONG, 296);
        Map<String, Long> operations = new LinkedHashMap<>();
        for (Operation operation : OPERATIONS) {
            if (has(flags, operation.bit())) operations.put(operation.name(), limit(attributes, operation.offset()));
        }
        return new Capabilities(
                attributes.get(JAVA_DOUBLE, 496) * NANOS,
                attributes.get(JAVA_DOUBLE, 504) * NANOS,
                attributes.get(JAVA_DOUBLE, 472) * NANOS,
                attributes.get(JAVA_DOUBLE, 488),
                attributes.get(JAVA_DOUBLE, 480),
                operations,
                atomics(attributes, 264),
                atomics(attributes, 280),
                named(flags, Map.of(40, "to iface", 41, "to ep")),
                named(
                        flags,
                        Map.of(
                                34,
                                "buffer",
                                35,
                                "am_id",
                                36,
                                "remote access",
                                38,
                                "peer failure",
                                39,
                                "ep_check",
                                46,
                                "keepalive")),
                Byte.toUnsignedInt(attributes.get(JAVA_BYTE, 512)),
                attributes.get(JAVA_INT, 528),
                limit(attributes, 520));
    }

    /** One mask is of the operations that return nothing, and the next of those that fetch the old value. */
    private static List<String> atomics(MemorySegment attributes, int offset) {
        List<String> names = new ArrayList<>();
        for (int bit = 0; bit < ATOMICS.size(); bit++) {
            String name = ATOMICS.get(bit);
            if (has(attributes.get(JAVA_LONG, offset), bit)) names.add(name);
            if (has(attributes.get(JAVA_LONG, offset + Long.BYTES), bit))
                names.add(name.endsWith("swap") ? name : "f" + name);
        }
        return names.stream().distinct().toList();
    }

    private List<Distance> distances() {
        int count = ucx.has("ucs_topo_num_devices") ? ucx.callInt("ucs_topo_num_devices") : 0;
        List<Distance> distances = new ArrayList<>();
        MemorySegment distance = room();
        for (int from = 0; from < count; from++) {
            for (int to = from + 1; to < count; to++) {
                if ((byte) ucx.call("ucs_topo_get_distance", from, to, distance) == 0)
                    distances.add(distance(from, deviceName(to), distance));
            }
            if (ucx.has("ucs_topo_get_memory_distance")) {
                ucx.call("ucs_topo_get_memory_distance", from, distance);
                distances.add(distance(from, "memory", distance));
            }
        }
        return distances;
    }

    private Distance distance(int from, String to, MemorySegment distance) {
        double bandwidth = distance.get(JAVA_DOUBLE, 8);
        return new Distance(
                deviceName(from),
                to,
                distance.get(JAVA_DOUBLE, 0) * NANOS,
                bandwidth < Long.MAX_VALUE ? bandwidth : UcxDevices.UNLIMITED);
    }

    private String deviceName(int device) {
        return ucx.has("ucs_topo_sys_device_get_name")
                ? CLibrary.string(ucx.call("ucs_topo_sys_device_get_name", device))
                : Integer.toString(device);
    }

    private static List<String> named(long flags, Map<Integer, String> names) {
        return names.keySet().stream()
                .sorted()
                .filter(bit -> has(flags, bit))
                .map(names::get)
                .toList();
    }

    private static boolean has(long flags, int bit) {
        return (flags >>> bit & 1) != 0;
    }

    // UCX says "no limit" with the largest signed or unsigned number, at times less the size of a header.
    private static long limit(MemorySegment attributes, int offset) {
        long limit = attributes.get(JAVA_LONG, offset);
        return limit < 0 || limit == Long.MAX_VALUE ? UcxDevices.UNLIMITED : limit;
    }

    private static MemorySegment room() {
        return Arena.global().allocate(ROOM, Long.BYTES);
    }
}
