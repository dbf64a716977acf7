package dev.floe.probes.library;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What UCX finds on this host, as {@code ucx_info -d} and {@code -T} show it. Speeds are UCX's estimates. */
public record UcxDevices(List<Transport> transports, List<Distance> distances) implements Serializable {
    /** The value of a limit that has none. */
    public static final long UNLIMITED = -1;

    /**
     * One transport on one device.
     *
     * @param detail why it cannot be opened, or empty
     * @param capabilities null if it cannot be opened
     */
    public record Transport(
            String name,
            String device,
            String detail,
            String type,
            String systemDevice,
            MemoryDomain memoryDomain,
            @Nullable Capabilities capabilities)
            implements Serializable {}

    /** A limit of 0 means that the domain cannot allocate, or register, at all. */
    public record MemoryDomain(String name, long maxAllocation, long maxRegistration, double registrationNanos)
            implements Serializable {}

    /**
     * What an open interface can do.
     *
     * @param sharedBandwidth bytes a second, which the host's processes divide among them
     * @param dedicatedBandwidth bytes a second, which each process has for itself
     * @param operations the largest size of each operation that it has, under UCT's names such as {@code am_short}
     */
    public record Capabilities(
            double latencyNanos,
            double latencyNanosPerEndpoint,
            double overheadNanos,
            double sharedBandwidth,
            double dedicatedBandwidth,
            Map<String, Long> operations,
            List<String> atomics32,
            List<String> atomics64,
            List<String> connection,
            List<String> errorHandling,
            int priority,
            int paths,
            long maxEndpoints)
            implements Serializable {}

    /** From a system device to another, or to {@code memory}. The bandwidth is in bytes a second, or unlimited. */
    public record Distance(String from, String to, double latencyNanos, double bandwidth) implements Serializable {}
}
