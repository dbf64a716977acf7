package dev.floe.cli.info;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.bootstrap.Bootstrap;
import dev.floe.engine.collective.AlgorithmSelector;
import dev.floe.engine.component.ComponentStatus;
import dev.floe.engine.component.Framework;
import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Names;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.RouteState;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The answers that take a real worker. */
final class EngineSections {
    private final TrialWorker trial;

    private record TransportRow(String name, int priority, String state, String reason, List<Device> devices) {}

    private record ComponentRow(String framework, String name, int priority, String state, String reason) {}

    private record RouteRow(
            String service, long minBytes, long maxBytes, String protocol, String transport, String variable) {}

    EngineSections(TrialWorker trial) {
        this.trial = trial;
    }

    Section transports(@Nullable String only) {
        List<TransportRow> all = transportRows();
        List<TransportRow> rows = all.stream()
                .filter(row -> only == null || row.name().equalsIgnoreCase(only))
                .toList();
        if (only != null && rows.isEmpty()) {
            List<String> names = all.stream().map(TransportRow::name).toList();
            throw new FloeException("there is no transport '" + only + "'. Floe has " + String.join(", ", names) + "."
                    + Names.suggestion(only, names));
        }
        return Section.of("transports", rows, out -> {
            for (int i = 0; i < rows.size(); i++) {
                if (i > 0) out.println();
                print(out, rows.get(i));
            }
        });
    }

    private List<TransportRow> transportRows() {
        List<TransportRow> rows = new ArrayList<>();
        for (ComponentStatus status : trial.worker.transports().statuses()) {
            Transport open = trial.worker.transports().open().get(status.name());
            List<Device> devices = open == null ? List.of() : open.devices();
            rows.add(new TransportRow(
                    status.name(), status.priority(), status.state().label(), status.reason(), devices));
        }
        return rows;
    }

    private static void print(PrintWriter out, TransportRow transport) {
        out.println(Style.BOLD.of("Transport: " + transport.name()) + " (priority " + transport.priority() + ")");
        if (!transport.reason().isEmpty())
            out.println("  " + Style.WARNING.of(transport.state() + ": " + transport.reason()));
        for (Device device : transport.devices()) {
            out.println(Text.printable("  Device: " + device.name() + " (" + device.type() + ")"));
            Section.printFacts(out, "    ", device.attributes());
        }
    }

    Section components() {
        List<ComponentStatus> statuses =
                new ArrayList<>(trial.worker.transports().statuses());
        statuses.addAll(Bootstrap.components());
        Framework<?> collectives = AlgorithmSelector.framework();
        collectives.select();
        statuses.addAll(collectives.statuses());
        return Section.table(
                "components",
                statuses.stream()
                        .map(one -> new ComponentRow(
                                one.framework(),
                                one.name(),
                                one.priority(),
                                one.state().label(),
                                one.reason()))
                        .toList(),
                "FRAMEWORK,COMPONENT,>PRIORITY,STATE,REASON",
                row -> List.of(row.framework(), row.name(), row.priority(), row.state(), row.reason()));
    }

    Section context(Set<Feature> features) {
        List<TransportRow> rows = transportRows();
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("features", features.stream().map(Feature::label).toList());
        facts.put(
                "components",
                rows.stream().map(row -> row.name() + " (" + row.state() + ")").toList());
        facts.put(
                "resources",
                rows.stream()
                        .flatMap(row -> row.devices().stream().map(device -> row.name() + "/" + device.name()))
                        .toList());
        return Section.facts("context", facts);
    }

    Section worker() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("transports", List.copyOf(trial.worker.transports().open().keySet()));
        facts.put("addressBytes", (long) trial.worker.address().length);
        facts.put("threadSafe", trial.worker.isThreadSafe());
        facts.put("fileDescriptors", trial.descriptors);
        facts.put("createTimeNanos", trial.openNanos);
        return Section.facts("worker", facts);
    }

    Section endpoint(Set<Feature> features, String placement) {
        EndpointState endpoint = trial.endpoint(features);
        List<RouteState> routes = endpoint.routes().stream()
                .filter(route -> features.stream().anyMatch(feature -> feature.includes(route.service())))
                .sorted(Comparator.comparing(RouteState::service).thenComparingLong(RouteState::minBytes))
                .toList();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("placement", placement);
        json.put("transport", endpoint.transport());
        json.put("rejected", endpoint.rejected());
        json.put(
                "routes",
                routes.stream()
                        .map(one -> new RouteRow(
                                one.service(),
                                one.minBytes(),
                                one.maxBytes(),
                                one.protocol(),
                                one.transport(),
                                one.variable()))
                        .toList());
        return Section.of("endpoint", json, out -> {
            out.println(Style.BOLD.of("Endpoint") + " to a peer placed " + placement + ", over "
                    + Text.printable(endpoint.transport().isEmpty() ? "no transport" : endpoint.transport()));
            endpoint.rejected()
                    .forEach(
                            loser -> out.println(Text.printable("  not " + loser.transport() + ": " + loser.reason())));
            Table table = new Table("SERVICE", "SIZES", "PROTOCOL", "TRANSPORT", "VARIABLE");
            routes.forEach(
                    one -> table.row(one.service(), one.sizes(), one.protocol(), one.transport(), one.variable()));
            if (!table.isEmpty()) table.print(out);
        });
    }
}
