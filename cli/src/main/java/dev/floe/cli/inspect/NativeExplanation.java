package dev.floe.cli.inspect;

import dev.floe.cli.kit.Style;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.PathSchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.diagnosis.TcpRule;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.LibraryState;
import dev.floe.probes.model.PathState;
import dev.floe.probes.model.PeerPaths;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RouteState;
import dev.floe.probes.model.VariableState;
import dev.floe.probes.os.Grouping;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code floe explain} says of a watched rank. */
final class NativeExplanation {
    private static final String MPICH_CHOICES = "MPIR_CVAR_(CH4_NETMOD|NOLOCAL)";
    private static final String UCX_CHOICES = "UCX_(MPI_)?(TLS|NET_DEVICES|RNDV_THRESH)";
    private static final String OFI_CHOICES = "FI_PROVIDER|FI_TCP_IFACE";

    private static final Columns<PathState.Lane> LANES = new Columns<PathState.Lane>()
            .add("transport", "TRANSPORT", PathState.Lane::transport)
            .add("device", "DEVICE", PathState.Lane::device)
            .add("use", "USED FOR", PathState.Lane::use);

    private static final Columns<RouteState> ROUTES = ExplainCommand.routes();
    private static final Columns<Reach> PEERS =
            new Columns<Reach>().add("peers", "PEERS", Reach::peers).add("transport", "REACHED OVER", Reach::transport);

    private record Reach(String peers, String transport) {}

    private final JobState job;
    private final ProcessState process;
    private final LibraryState library;
    private final PeerPaths paths;
    private final int peer;
    private final @Nullable Long size;
    private final Optional<Finding> fallback;

    NativeExplanation(JobState job, ProcessState process, @Nullable Integer wanted, @Nullable Long size) {
        if (process.isUnwatched())
            throw new FloeException(
                    job.name() + " is not watched, so its transports cannot be seen. Start it with 'floe watch'.");
        this.job = job;
        this.process = process;
        this.size = size;
        library = process.libraries()
                .orElseThrow(
                        () -> new FloeException(
                                "rank " + process.rank() + " of " + job.name()
                                        + " has recorded no transport: it has not got beyond MPI_Init, or an earlier Floe watched it."));
        paths = new PeerPaths(job, process);
        peer = wanted != null ? wanted : ExplainCommand.busiestPeer(process);
        if (!peers().contains(peer)) {
            throw new FloeException(
                    peers().isEmpty()
                            ? job.name()
                                    + " has no endpoint that Floe follows. Name the program itself after 'floe watch', not a script."
                            : "job " + job.name() + " has no " + peerName() + ". Give --peer one of "
                                    + Text.ranges(peers()) + ".");
        }
        fallback = TcpRule.judge(job).filter(finding -> finding.ranks().contains(process.rank()));
    }

    private List<Integer> peers() {
        return library.isWithoutMpi()
                ? process.endpoints().stream().map(EndpointState::peer).toList()
                : IntStream.range(0, process.size()).boxed().toList();
    }

    private String peerName() {
        return (library.isWithoutMpi() ? "endpoint " : "rank ") + peer;
    }

    private List<PathState.Lane> lanes() {
        return paths.path(peer)
                .filter(path -> path.kind() == PathSchema.Kind.UCX)
                .map(PathState::lanes)
                .orElse(List.of());
    }

    /** MPI's messages are UCX's tagged ones. */
    private List<RouteState> routes() {
        return paths.path(peer).map(PathState::routes).orElse(List.of()).stream()
                .filter(route -> library.isWithoutMpi() || route.service().startsWith("tag_send"))
                .sorted(Comparator.comparing(RouteState::service))
                .toList();
    }

    private List<RouteState> routesFor(long bytes) {
        return routes().stream()
                .filter(route -> route.service().startsWith("tag_send") && route.covers(bytes))
                .toList();
    }

    private List<Reach> reaches() {
        Map<String, List<Integer>> byTransport = Grouping.by(peers().stream(), paths::transport);
        byTransport.remove("");
        List<Reach> reaches = new ArrayList<>();
        byTransport.forEach((transport, those) -> reaches.add(new Reach(Text.ranges(those), transport)));
        for (PathState path : process.paths()) {
            if (path.hasUnnamedPeers()) reaches.add(new Reach("unidentified", path.describe()));
        }
        return reaches;
    }

    private List<VariableState> variables() {
        String layer = library.layer();
        String own = layer.startsWith("netmod") ? MPICH_CHOICES : "pml";
        String lower = layer.equals("pml ob1")
                ? "btl|btl_tcp_if_(in|ex)clude|opal_common_ucx_(tls|devices)"
                : layer.contains("uc") ? UCX_CHOICES : "mtl|opal_common_ofi_provider_(in|ex)clude|" + OFI_CHOICES;
        Pattern choices = Pattern.compile(own + "|" + lower);
        return process.variables().stream()
                .filter(variable -> choices.matcher(variable.name()).matches())
                .toList();
    }

    Map<String, Object> json() {
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("rank", process.rank());
        object.put("peer", peer);
        object.put("layer", library.layer());
        object.put("transport", paths.transport(peer));
        if (size != null) {
            object.put("bytes", size);
            object.put(
                    "protocol",
                    routesFor(size).stream()
                            .map(RouteState::protocol)
                            .findFirst()
                            .orElse(""));
        }
        object.put("lanes", LANES.json(lanes()));
        object.put("routes", ROUTES.json(routes()));
        object.put("peers", PEERS.json(reaches()));
        object.put("variables", ExplainCommand.VARIABLES.json(variables()));
        object.put("tcpFallback", fallback.isPresent());
        return object;
    }

    void print(PrintWriter out) {
        out.println(Style.BOLD.of(Text.printable(headline())));
        if (size != null) sizeAnswer(size).forEach(line -> out.println(Text.printable(line)));
        fallback.ifPresent(finding -> finding.evidence()
                .forEach(line -> out.println(Style.WARNING.of("tcp-fallback: ") + Text.printable(line))));
        ExplainCommand.print(
                out,
                LANES.table(lanes()),
                ROUTES.table(routes()),
                PEERS.table(reaches()),
                ExplainCommand.VARIABLES.table(variables()));
    }

    private String headline() {
        String rank = "Rank " + process.rank();
        String layer = library.isWithoutMpi() ? "UCX " + library.ucxVersion() : library.layer();
        String transport = paths.transport(peer);
        if (!transport.isEmpty()) {
            boolean passesBy = paths.path(peer).isEmpty();
            return rank + " reaches " + peerName() + " over " + transport
                    + (passesBy
                            ? ". Other hosts are left to " + (layer.isEmpty() ? "its netmod" : layer)
                            : ", with " + layer)
                    + ".";
        }
        if (layer.isEmpty()) return rank + " uses a layer of its MPI that Floe cannot see into.";
        String uses = rank + " uses " + layer + ", and ";
        if (process.paths().stream().anyMatch(PathState::hasUnnamedPeers)) {
            return uses + peerName() + " is not among the peers that could be identified."
                    + (job.rank(peer).isEmpty()
                            ? " UCX knows it only by its address; read its host too, with --hosts."
                            : "");
        }
        return uses + "no connection to " + peerName() + " has been seen. One may be made on first use.";
    }

    private List<String> sizeAnswer(long bytes) {
        Map<String, List<String>> services =
                Grouping.by(routesFor(bytes).stream(), RouteState::protocol, RouteState::service);
        if (services.isEmpty())
            return List.of("The protocol for " + Text.bytes(bytes)
                    + " is not known: Floe sees only those that UCX has chosen.");
        return services.entrySet().stream()
                .map(each -> "A message of " + Text.bytes(bytes) + " goes by " + each.getKey()
                        + (services.size() == 1 ? "." : " in " + String.join(", ", each.getValue()) + "."))
                .toList();
    }
}
