package dev.floe.cli.info;

import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.library.PrrteReport;
import dev.floe.probes.library.UcpTrial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code floe info}. */
@Command(
        name = "info",
        abbreviateSynopsis = true,
        description = {
            "Show variables, transports and versions of Floe, or of an installed library.",
            "The options are those of ucx_info and ompi_info, and combine: -cf, -d -t shm, --param transport tcp."
        })
public final class InfoCommand extends QueryCommand {
    @Option(
            names = {"-v", "-V", "--version"},
            description = "Show the version.")
    boolean version;

    @Option(
            names = {"-b", "--config"},
            description = "Show how it was built.")
    boolean build;

    @Option(names = "-s", description = "Show this host's system.")
    boolean system;

    @Option(names = "-d", description = "Show the transports and their devices.")
    boolean devices;

    @Option(names = "-t", paramLabel = "TRANSPORT", description = "Show only this transport.")
    @Nullable
    String transport;

    @Mixin
    VariableOptions variables;

    @Option(names = "-p", description = "Show the context: the components and resources that a worker gets.")
    boolean context;

    @Option(names = "-w", description = "Open a worker, and show it.")
    boolean worker;

    @Option(names = "-e", description = "Connect an endpoint, and show its protocol table.")
    boolean endpoint;

    @Option(
            names = "-u",
            paramLabel = "FEATURES",
            description = "The features for -p, -w and -e (default: t): " + Feature.LETTERS + ".")
    String features = "t";

    @Option(
            names = "-P",
            paramLabel = "PLACEMENT",
            description = "Where the peer of -e is: self (default), intra (this host) or inter (another host).")
    TrialWorker.Placement placement = TrialWorker.Placement.SELF;

    @Option(names = "--all", description = "Show everything, with variables of every level.")
    boolean all;

    @Option(
            names = "--of",
            paramLabel = "LIBRARY",
            description = "Ask an installed ucx, ompi, prrte, pmix, mpich or ofi instead of Floe.")
    @Nullable
    Subject subject;

    @Option(names = "--prefix", paramLabel = "DIR", description = "Where that library is installed, or its file.")
    @Nullable
    Path prefix;

    @Option(names = "--timeout", paramLabel = "TIME", description = "How long the library may take. By default, 60s.")
    Duration timeout = LibraryProbe.TIME_LIMIT;

    @Option(names = "-T", description = "Show the distances between the devices that UCX finds.")
    boolean topology;

    @Option(
            names = "--path",
            arity = "0..1",
            fallbackValue = "all",
            paramLabel = "NAME",
            description = "Show Open MPI's folders, or one such as sysconfdir.")
    @Nullable
    String path;

    @Option(names = "--pvars", description = "Show an MPI's performance variables.")
    boolean performanceVariables;

    @Option(names = "--categories", description = "Show an MPI's categories.")
    boolean categories;

    @Option(
            names = {"--parsable", "--parseable"},
            description = "Print colon-separated lines, as ompi_info does.")
    boolean parsable;

    private final List<Section> sections = new ArrayList<>();

    /** What {@code --of} takes. PRRTE and PMIx are found through the Open MPI that they came with. */
    enum Subject {
        UCX(Library.UCX),
        OMPI(Library.OMPI),
        PRRTE(Library.OMPI),
        PMIX(Library.OMPI),
        MPICH(Library.MPICH),
        OFI(Library.OFI);

        final Library library;

        Subject(Library library) {
            this.library = library;
        }
    }

    @Override
    public Integer call() {
        variables.validate();
        if (json && parsable) throw new FloeException("give --json or --parsable, not both");
        if (topology && subject != Subject.UCX) throw new FloeException("-T is about UCX: use --of ucx");
        if (path != null && subject != Subject.OMPI) throw new FloeException("--path is about Open MPI: use --of ompi");
        if (asksForWorker() && subject != null && subject != Subject.UCX)
            throw new FloeException("-p, -w and -e describe the workers of Floe, or with --of ucx those of UCX");
        if (timeout.toSeconds() < 1) throw new FloeException("--timeout takes at least 1s");

        switch (subject) {
            case null -> addOwnSections();
            case PRRTE, PMIX -> addLauncherSections(subject == Subject.PRRTE);
            default -> addLibrarySections(subject.library);
        }
        print();
        return FINE;
    }

    private boolean asksForNothing() {
        return !(asksForWorker()
                || version
                || build
                || system
                || topology
                || path != null
                || asksForDevices()
                || all
                || variables.asksForAny()
                || performanceVariables
                || categories);
    }

    private boolean asksForWorker() {
        return context || worker || endpoint;
    }

    private boolean asksForDevices() {
        return devices || transport != null;
    }

    private void addOwnSections() {
        if (prefix != null || performanceVariables || categories) {
            throw new FloeException(
                    "--prefix, --pvars and --categories are about a library: add --of ucx, ompi, mpich or ofi");
        }
        OwnCatalog.registry().validate().forEach(this::say);
        if (all || version || asksForNothing()) sections.add(HostSections.version());
        if (all || build) sections.add(HostSections.build());
        if (all || system) sections.add(HostSections.system());
        if (all || asksForNothing() || asksForDevices() || asksForWorker()) addEngineSections();
        if (all || variables.asksForAny()) sections.add(listing(OwnCatalog.variables()));
    }

    private void addEngineSections() {
        Set<Feature> wanted = Feature.parse(features);
        try (TrialWorker trial = new TrialWorker(endpoint ? placement : TrialWorker.Placement.SELF)) {
            EngineSections answers = new EngineSections(trial);
            if (all || asksForNothing()) sections.add(answers.components());
            if (all || asksForDevices()) sections.add(answers.transports(transport));
            if (context) sections.add(answers.context(wanted));
            if (worker) sections.add(answers.worker());
            if (endpoint) sections.add(answers.endpoint(wanted, placement.name().toLowerCase(Locale.ROOT)));
        }
    }

    private void addLibrarySections(Library asked) {
        Installation installation = Installation.require(asked, prefix);

        Set<String> said = new HashSet<>();
        Consumer<String> messages = message -> {
            if (said.add(message)) err().println(asked.title() + ": " + Text.printable(message));
        };
        LibraryProbe probe = new LibraryProbe(installation, timeout, messages, null);
        LibraryReport report = probe.read();
        LibrarySections answers = new LibrarySections(probe, report);
        boolean overview = all || (asksForNothing() && !json);
        boolean isMpi = asked == Library.OMPI || asked == Library.MPICH;
        if (overview || version) sections.add(answers.version());
        if (all || build) sections.add(answers.build());
        if (path != null) sections.add(answers.paths(path));
        if (system) sections.add(HostSections.system());
        if (asked == Library.UCX && (all || asksForDevices())) sections.add(answers.ucxTransports(transport));
        else if ((overview && asked != Library.MPICH) || asksForDevices()) sections.add(answers.providers(transport));
        if (topology) sections.add(UcxSections.topology(probe.ucxDevices(null).distances()));
        if (asksForWorker()) addUcxWorker(probe);
        boolean onlyNarrows =
                (performanceVariables || categories) && !variables.asksForConfiguration() && variables.param.isEmpty();
        if (all || asksForNothing() || (variables.asksForAny() && !onlyNarrows)) {
            if (installation.prrte().isPresent() && !variables.findsAny(report.variables()))
                say("the variables of mpirun are PRRTE's and PMIx's; try --of prrte or --of pmix");
            sections.add(listing(report.variables()));
        }
        if ((overview && isMpi) || performanceVariables) sections.add(answers.performanceVariables(variables));
        if ((overview && isMpi) || categories) sections.add(answers.categories(variables));
    }

    private void addUcxWorker(LibraryProbe probe) {
        Feature.parse(features);
        UcpTrial trial =
                probe.ucpTrial(features, endpoint ? UcpTrial.Peer.valueOf(placement.name()) : UcpTrial.Peer.NONE);
        if (context) sections.add(UcxSections.printed("context", trial.context()));
        if (worker) sections.add(UcxSections.printed("worker", trial.worker()));
        if (endpoint) sections.add(UcxSections.printed("endpoint", trial.endpoint()));
    }

    private void addLauncherSections(boolean ofPrrte) {
        if (build || system || asksForDevices() || performanceVariables || categories)
            throw new FloeException("of PRRTE and PMIx there are only the version and the variables; try --of ompi");
        Installation openMpi = Installation.require(Library.OMPI, prefix);
        PrrteReport found = new LibraryProbe(openMpi, timeout)
                .launcher()
                .orElseThrow(() -> new FloeException("there is no libprrte beside " + openMpi.file()
                        + ". PRRTE comes with Open MPI 5; for an older one, use --of ompi."));

        LibraryReport report = ofPrrte ? found.prrte() : found.pmix();
        if (all || version || (asksForNothing() && !json)) {
            Map<String, String> facts = new LinkedHashMap<>();
            facts.put("library", ofPrrte ? "PRRTE" : "PMIx");
            facts.put("version", report.version());
            facts.put("environmentPrefix", ofPrrte ? PrrteReport.PRRTE_PREFIX : PrrteReport.PMIX_PREFIX);
            sections.add(Section.facts("version", facts));
        }
        if (all || asksForNothing() || variables.asksForAny()) sections.add(listing(report.variables()));
    }

    private Section listing(List<Parameter> known) {
        List<Parameter> selected = variables.select(known, all);
        int level = variables.highestLevel(all);
        List<Parameter> shown =
                selected.stream().filter(variable -> variable.level() <= level).toList();
        if (selected.isEmpty()) say("no variable matches");
        if (shown.size() < selected.size() && variables.level == null) {
            say("--level 9 shows " + Text.count(selected.size() - shown.size(), "more variable"));
        }
        boolean described = !variables.asksForConfiguration() && (all || !variables.param.isEmpty());
        return new VariableListing(shown, variables, subject == null).section(described);
    }

    private void print() {
        if (json) {
            Map<String, Object> byKey = new LinkedHashMap<>();
            sections.forEach(section -> byKey.put(section.key(), section.json().get()));
            Json.print(out(), sections.size() == 1 ? byKey.values().iterator().next() : byKey);
            return;
        }
        for (int i = 0; i < sections.size(); i++) {
            if (i > 0 && !parsable) out().println();
            (parsable ? sections.get(i).parsable() : sections.get(i).text()).accept(out());
        }
    }
}
