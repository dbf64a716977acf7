package dev.floe.cli.inspect;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.cli.kit.SizeOption;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.Explanation;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RouteState;
import dev.floe.probes.model.VariableState;
import dev.floe.probes.process.Target;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe explain}. */
@Command(name = "explain", description = "Say which transport and protocol carry a rank's messages to a peer, and why.")
public final class ExplainCommand extends QueryCommand {
    private static final Columns<RouteState> ROUTES =
            routes().traffic(RouteState::traffic).json("variable", RouteState::variable);

    private static final Columns<Explanation.Candidate> CANDIDATES = new Columns<Explanation.Candidate>()
            .add("transport", "CANDIDATE", Explanation.Candidate::transport)
            .add("priority", ">PRIORITY", Explanation.Candidate::priority)
            .add("chosen", "CHOSEN", Explanation.Candidate::chosen, candidate -> candidate.chosen() ? "yes" : "no")
            .add("reason", "REASON", Explanation.Candidate::reason);

    static final Columns<VariableState> VARIABLES = new Columns<VariableState>()
            .add("name", "VARIABLE", VariableState::name)
            .add("value", "VALUE", VariableState::value)
            .json("source", VariableState::source)
            .add("origin", "ORIGIN", VariableState::origin);

    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description = TargetOptions.HELP + " A job stands for its first rank.")
    @Nullable
    String name;

    @Option(
            names = "--peer",
            paramLabel = "RANK",
            description = "The peer. By default, the one that it has sent the most to.")
    @Nullable
    Integer peer;

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            converter = SizeOption.class,
            description = "Say how a message of this size goes, such as 64k.")
    @Nullable
    Long size;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Override
    public Integer call() {
        try (Target target = targets.open(name)) {
            target.addVariables();
            if (target.processes().isEmpty()) throw new FloeException(target.name() + " has ended.");
            ProcessState process = target.processes().getFirst();
            if (process.isNative()) {
                NativeExplanation explanation = new NativeExplanation(target.job(), process, peer, size);
                if (json) Json.print(out(), explanation.json());
                else explanation.print(out());
                Notes.gaps(target.job().gaps(), err());
                return FINE;
            }
            Explanation explanation = Explanation.of(process, peer != null ? peer : busiestPeer(process));
            if (explanation.endpoint().isEmpty() && (explanation.peer() < 0 || explanation.peer() >= process.size())) {
                throw new FloeException("job " + process.job() + " has no rank " + explanation.peer()
                        + ". Give --peer a number from 0 to " + (process.size() - 1) + ".");
            }
            if (json) Json.print(out(), json(explanation));
            else print(explanation);
            Notes.gaps(target.job().gaps(), err());
            return FINE;
        }
    }

    static Columns<RouteState> routes() {
        return new Columns<RouteState>()
                .add("service", "SERVICE", RouteState::service)
                .add("minBytes", "SIZES", RouteState::minBytes, RouteState::sizes)
                .json("maxBytes", RouteState::maxBytes)
                .add("protocol", "PROTOCOL", RouteState::protocol)
                .add("transport", "TRANSPORT", RouteState::transport);
    }

    static void print(PrintWriter out, Table... tables) {
        for (Table table : tables) {
            if (table.isEmpty()) continue;
            out.println();
            table.print(out);
        }
    }

    static int busiestPeer(ProcessState process) {
        return process.endpoints().stream()
                .max(Comparator.comparingLong(endpoint -> endpoint.traffic().bytesSent()))
                .map(EndpointState::peer)
                .orElse((process.rank() + 1) % process.size());
    }

    private Map<String, Object> json(Explanation explanation) {
        Optional<EndpointState> endpoint = explanation.endpoint();
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("rank", explanation.process().rank());
        object.put("peer", explanation.peer());
        object.put("state", endpoint.map(EndpointState::state).orElse("unused"));
        object.put("transport", endpoint.map(EndpointState::transport).orElse(""));
        object.put(
                "singleCopiesSent",
                endpoint.map(EndpointState::singleCopiesSent).orElse(0L));
        object.put(
                "singleCopiesReceived",
                endpoint.map(EndpointState::singleCopiesReceived).orElse(0L));
        if (size != null) {
            object.put("bytes", size);
            object.put(
                    "protocol",
                    explanation.routeFor(size).map(RouteState::protocol).orElse(""));
        }
        object.put("routes", ROUTES.json(explanation.routes()));
        object.put("candidates", CANDIDATES.json(explanation.candidates()));
        object.put("variables", VARIABLES.json(explanation.variables()));
        return object;
    }

    private void print(Explanation explanation) {
        out().println(Style.BOLD.of(Text.printable(headline(explanation))));
        if (size != null) out().println(Text.printable(answer(explanation, size)));
        explanation.singleCopies().ifPresent(out()::println);
        print(
                out(),
                ROUTES.table(explanation.routes()),
                CANDIDATES.table(explanation.candidates()),
                VARIABLES.table(explanation.variables()));
        out().println();
        out().println("To change the transport, set transport to those to allow (tcp,self) or to leave out (^shm).");
        explanation.routes().stream()
                .map(RouteState::variable)
                .filter(variable -> !variable.isEmpty())
                .distinct()
                .forEach(variable ->
                        out().println(Text.printable("To change which protocol a size takes, set " + variable + ".")));
        if (explanation.routes().stream().anyMatch(route -> route.protocol().equals("eager")))
            out().println("Eager also ends at the transport's largest eager frame, which 'floe info -d' shows.");
        if (explanation.routes().stream().anyMatch(route -> route.variable().equals("transport_ofi_atomics"))) {
            out().println(
                            "The fabric's atomics are not atomic with a CPU's, so the region's owner chooses one for all peers: cpu by default.");
        }
    }

    private static String headline(Explanation explanation) {
        String rank = "Rank " + explanation.process().rank();
        String peer = explanation.endpoint().map(EndpointState::label).orElse("rank " + explanation.peer());
        Optional<EndpointState> endpoint = explanation.endpoint();
        String end = endpoint.filter(known -> !known.state().equals("open"))
                .map(known -> " The endpoint is now " + known.state() + ": " + known.cause())
                .orElse("");
        if (endpoint.isPresent() && !endpoint.get().transport().isEmpty())
            return rank + " reaches " + peer + " over " + endpoint.get().transport() + "." + end;
        return rank + " has no connection to " + peer + "."
                + (end.isEmpty() ? " One is made, and its transport chosen, on first use." : end);
    }

    private static String answer(Explanation explanation, long size) {
        return explanation
                .routeFor(size)
                .map(route -> "A message of " + Text.bytes(size) + " goes by the " + route.protocol() + " protocol ("
                        + route.sizes() + ")." + exception(explanation, route, size))
                .orElse("The protocol for " + Text.bytes(size) + " is chosen with the first tagged message.");
    }

    private static String exception(Explanation explanation, RouteState route, long size) {
        boolean sharesMemory = explanation
                .endpoint()
                .filter(known -> known.transport().equals("shm"))
                .isPresent();
        return sharesMemory && route.protocol().equals("eager") && size > RingLayout.MAX_FAST_BYTES
                ? " From memory that allocate gave, it goes by rendezvous instead, with a single copy."
                : "";
    }
}
