package dev.floe.cli.info;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.TimeOption;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.probes.library.Parameter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code floe info}. */
@Command(
        name = "info",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Show variables, transports and versions of Floe, or of an installed library.",
            "The options are those of ucx_info and ompi_info, and combine: -cf, -d -t shm, --param transport tcp."
        })
public final class InfoCommand extends FloeCommand {
    @Option(
            names = {"-v", "-V", "--version"},
            description = "Show the version.")
    boolean version;

    @Option(names = "-b", description = "Show how it was built.")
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
            description = "Ask an installed ucx, ompi, mpich or ofi instead of Floe.")
    @Nullable
    Library library;

    @Option(names = "--prefix", paramLabel = "DIR", description = "Where that library is installed, or its file.")
    @Nullable
    Path prefix;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = TimeOption.class,
            description = "How long the library may take. By default, 60s.")
    Duration timeout = LibraryProbe.TIME_LIMIT;

    @Option(names = "--pvars", description = "Show an MPI's performance variables.")
    boolean performanceVariables;

    @Option(names = "--categories", description = "Show an MPI's categories.")
    boolean categories;

    @Option(
            names = {"--parsable", "--parseable"},
            description = "Print colon-separated lines, as ompi_info does.")
    boolean parsable;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public Integer call() {
        variables.validate();
        if (json && parsable) throw new FloeException("give --json or --parsable, not both");
        print(library == null ? ownSections() : librarySections(library));
        return FINE;
    }

    private boolean asksForNothing() {
        return !(asksForWorker()
                || version
                || build
                || system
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

    private List<Section> ownSections() {
        if (prefix != null || performanceVariables || categories) {
            throw new FloeException(
                    "--prefix, --pvars and --categories are about a library: add --of ucx, ompi, mpich or ofi");
        }
        OwnCatalog.registry().validate().forEach(warning -> err().println("floe info: " + warning));
        List<Section> sections = new ArrayList<>();
        if (all || version || asksForNothing()) sections.add(HostSections.version());
        if (all || build) sections.add(HostSections.build());
        if (all || system) sections.add(HostSections.system());
        if (all || asksForNothing() || asksForDevices() || asksForWorker()) sections.addAll(engineSections());
        if (all || variables.asksForAny()) sections.add(listing(OwnCatalog.variables()));
        return sections;
    }

    private List<Section> engineSections() {
        Set<Feature> wanted = Feature.parse(features);
        List<Section> sections = new ArrayList<>();
        try (TrialWorker trial = new TrialWorker(endpoint ? placement : TrialWorker.Placement.SELF)) {
            EngineSections answers = new EngineSections(trial);
            if (all || asksForNothing()) sections.add(answers.components());
            if (all || asksForDevices()) sections.add(answers.transports(transport));
            if (context) sections.add(answers.context(wanted));
            if (worker) sections.add(answers.worker());
            if (endpoint) sections.add(answers.endpoint(wanted, placement.name().toLowerCase(Locale.ROOT)));
        }
        return sections;
    }

    private List<Section> librarySections(Library asked) {
        if (asksForWorker())
            throw new FloeException("-p, -w and -e describe Floe's own workers, and do not go with --of");
        if (timeout.toSeconds() < 1) throw new FloeException("--timeout takes at least 1s");
        Installation installation = Installation.require(asked, prefix);
        LibraryReport report = new LibraryProbe(installation, timeout).read();
        report.messages().forEach(message -> err().println(asked.title() + ": " + Text.printable(message)));
        LibrarySections answers = new LibrarySections(installation, report);
        boolean overview = all || (asksForNothing() && !json);
        boolean isMpi = asked == Library.OMPI || asked == Library.MPICH;
        List<Section> sections = new ArrayList<>();
        if (overview || version) sections.add(answers.version());
        if (all || build) sections.add(answers.build());
        if (system) sections.add(HostSections.system());
        if ((overview && asked != Library.MPICH) || asksForDevices()) sections.add(answers.providers(transport));
        boolean onlyNarrows =
                (performanceVariables || categories) && !variables.asksForConfiguration() && variables.param.isEmpty();
        if (all || asksForNothing() || (variables.asksForAny() && !onlyNarrows))
            sections.add(listing(report.variables()));
        if ((overview && isMpi) || performanceVariables) sections.add(answers.performanceVariables(variables));
        if ((overview && isMpi) || categories) sections.add(answers.categories(variables));
        return sections;
    }

    private Section listing(List<Parameter> known) {
        List<Parameter> selected = variables.select(known, all);
        int level = variables.highestLevel(all);
        List<Parameter> shown =
                selected.stream().filter(variable -> variable.level() <= level).toList();
        if (selected.isEmpty()) err().println("floe info: no variable matches");
        if (shown.size() < selected.size() && variables.level == null) {
            err().println("floe info: --level 9 shows " + Text.count(selected.size() - shown.size(), "more variable"));
        }
        boolean described = !variables.asksForConfiguration() && (all || !variables.param.isEmpty());
        return new VariableListing(shown, variables, library == null).section(described);
    }

    private void print(List<Section> sections) {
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
