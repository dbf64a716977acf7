package dev.floe.cli.info;

import static dev.floe.probes.library.UcxDevices.UNLIMITED;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.UcxDevices;
import dev.floe.probes.library.UcxDevices.Capabilities;
import dev.floe.probes.library.UcxDevices.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The answers that only UCX has: {@code ucx_info}'s devices, topology and endpoints. */
final class UcxSections {
    private UcxSections() {}

    /** A transport is {@code selected} if UCP would use it, given settings such as {@code UCX_TLS}. */
    static Section transports(List<Transport> transports, List<LibraryReport.Provider> selected) {
        Predicate<Transport> isSelected =
                transport -> selected.contains(new LibraryReport.Provider(transport.name(), transport.device(), ""));
        ObjectMapper mapper = new ObjectMapper();
        List<ObjectNode> json = transports.stream()
                .map(transport -> mapper.<ObjectNode>valueToTree(transport).put("selected", isSelected.test(transport)))
                .toList();
        return Section.of("transports", json, out -> {
            for (Transport transport : transports) {
                out.println(Style.BOLD.of(Text.printable("Transport: " + transport.name())));
                out.println(Text.printable("  Device: " + transport.device() + " (" + transport.type() + ")"));
                Section.printFacts(out, "    ", facts(transport, isSelected.test(transport)));
            }
            out.println(Style.DIM.of("The speeds are UCX's estimates, by which it chooses. Nothing was measured."));
        });
    }

    private static Map<String, String> facts(Transport transport, boolean selected) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("selected", selected ? "" : "no: UCP leaves it out, as UCX_TLS or UCX_NET_DEVICES may ask");
        facts.put("cannot be opened", transport.detail());
        facts.put("system device", transport.systemDevice());
        facts.put("memory domain", describe(transport.memoryDomain()));
        Capabilities can = transport.capabilities();
        if (can != null) {
            double growth = can.latencyNanosPerEndpoint();
            facts.put(
                    "latency", nanos(can.latencyNanos()) + (growth > 0 ? " + " + nanos(growth) + " per endpoint" : ""));
            facts.put("overhead", nanos(can.overheadNanos()));
            facts.put("bandwidth", bandwidth(can));
            for (String kind : List.of("put", "get", "am", "tag")) facts.put(kind, operations(can, kind + "_"));
            facts.put("32-bit atomics", String.join(", ", can.atomics32()));
            facts.put("64-bit atomics", String.join(", ", can.atomics64()));
            facts.put("connection", String.join(", ", can.connection()));
            facts.put("error handling", String.join(", ", can.errorHandling()));
            facts.put("priority", Integer.toString(can.priority()));
            facts.put("paths", Integer.toString(can.paths()));
            facts.put(
                    "max endpoints", can.maxEndpoints() == UNLIMITED ? "unlimited" : Long.toString(can.maxEndpoints()));
        }
        facts.values().removeIf(String::isEmpty);
        return facts;
    }

    private static String describe(UcxDevices.MemoryDomain domain) {
        String text = domain.name();
        if (domain.maxAllocation() != 0) text += "; allocates " + size(domain.maxAllocation());
        if (domain.maxRegistration() != 0)
            text += "; registers " + size(domain.maxRegistration()) + ", in " + nanos(domain.registrationNanos());
        return text;
    }

    private static String bandwidth(Capabilities can) {
        List<String> parts = new ArrayList<>();
        if (can.dedicatedBandwidth() > 0) parts.add(rate(can.dedicatedBandwidth()) + " for each process");
        if (can.sharedBandwidth() > 0) parts.add(rate(can.sharedBandwidth()) + " shared by the host's processes");
        return String.join(" + ", parts);
    }

    private static String operations(Capabilities can, String kind) {
        return can.operations().entrySet().stream()
                .filter(operation -> operation.getKey().startsWith(kind))
                .map(operation -> operation.getKey().substring(kind.length()) + " " + size(operation.getValue()))
                .collect(Collectors.joining(", "));
    }

    static Section topology(List<UcxDevices.Distance> distances) {
        if (distances.isEmpty()) {
            return Section.of(
                    "topology",
                    distances,
                    out -> out.println("UCX finds no PCI devices whose distances it could give."));
        }
        return Section.table(
                "topology",
                distances,
                "FROM,TO,>LATENCY,>BANDWIDTH",
                one -> List.of(one.from(), one.to(), nanos(one.latencyNanos()), rate(one.bandwidth())));
    }

    /** UCX's own words, since their form changes with each version. */
    static Section printed(String key, List<String> lines) {
        return Section.of(key, lines, out -> lines.forEach(line -> out.println(Text.printable(line))));
    }

    // Limits such as 8256 are compared with messages' sizes, so they are not rounded.
    private static String size(long limit) {
        if (limit == UNLIMITED) return "any size";
        return "up to " + (limit % 1024 == 0 || limit > 1 << 20 ? Text.bytes(limit) : limit + " B");
    }

    private static String nanos(double nanos) {
        return Math.round(nanos) + " ns";
    }

    private static String rate(double bytesPerSecond) {
        return bytesPerSecond == UNLIMITED
                ? "unlimited"
                : String.format(Locale.ROOT, "%.2f MiB/s", bytesPerSecond / (1 << 20));
    }
}
