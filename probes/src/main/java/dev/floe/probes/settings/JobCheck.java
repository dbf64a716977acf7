package dev.floe.probes.settings;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.SettingSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Library;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Proc;
import dev.floe.probes.process.Target;
import dev.floe.probes.settings.Finding.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks the settings of a job that runs on this host, against the very libraries that it has loaded. */
public final class JobCheck {
    /** Each takes a few seconds. */
    private static final int MAX_SETUPS = 8;

    private static final Pattern LIBRARY = Pattern.compile("/.*/lib(ucp|mpi|mpich|mpi_abi|fabric)\\.so[.\\d]*");
    private static final Set<String> LOCATES_FILES =
            Set.of("HOME", "UCX_CONFIG_DIR", "FLOE_PARAMS", "FLOE_SYSTEM_PARAMS");

    /** All that the outcome depends on. */
    private record Setup(Map<String, String> environment, List<Path> libraries, Path folder, boolean isNative) {}

    private final Map<Setup, List<Integer>> ranksBySetup = new LinkedHashMap<>();
    private final List<Path> prefixes;

    /** How many settings were read, in the rank that has the most. */
    public int settings;

    public JobCheck(Target target, List<Path> prefixes) {
        this.prefixes = prefixes;
        for (ProcessState process : target.processes()) {
            if (!process.phase().isKnownAlive()) continue;
            Map<String, String> environment = Proc.environment(process.pid());
            if (!environment.isEmpty())
                ranksBySetup
                        .computeIfAbsent(setup(process, environment), _ -> new ArrayList<>())
                        .add(process.rank());
        }
        if (ranksBySetup.isEmpty()) {
            throw new FloeException(target.name()
                    + " has no living process here whose environment can be read. Check its script instead.");
        }
    }

    private static Setup setup(ProcessState process, Map<String, String> atStart) {
        Map<String, String> environment = new TreeMap<>(atStart);
        // A program may set variables before MPI_Init, which only the monitor sees. It cuts long values.
        for (RowImage row : process.rows(SettingSchema.TABLE)) {
            String value = row.text(SettingSchema.VALUE);
            if (row.known(SettingSchema.SOURCE).orElse(null) == SettingSchema.Source.ENVIRONMENT
                    && value.length() < SettingSchema.VALUE.bytes() - 1)
                environment.put(row.text(SettingSchema.NAME), value);
        }
        environment.keySet().removeIf(name -> !LOCATES_FILES.contains(name) && !isSetting(name));
        List<Path> libraries = Proc.lines(Proc.of(process.pid(), "maps")).stream()
                .map(line -> line.substring(Math.max(0, line.indexOf('/'))))
                .filter(file -> LIBRARY.matcher(file).matches())
                .distinct()
                .sorted()
                .map(Path::of)
                .toList();
        return new Setup(environment, libraries, folderOf(process), process.isNative());
    }

    private static boolean isSetting(String name) {
        if (Product.reading(name).isEmpty()) return WrongPrefix.meant(name).isPresent();
        return !Library.isNoSetting(name) && !Checker.isSetByLaunchers(name);
    }

    private static Path folderOf(ProcessState process) {
        Path link = Path.of(Proc.of(process.pid(), "cwd"));
        try {
            return Files.readSymbolicLink(link);
        } catch (IOException _) {
            return link;
        }
    }

    public List<Integer> ranks() {
        return ranksBySetup.values().stream().flatMap(List::stream).toList();
    }

    public List<Finding> findings() {
        Map<Finding, List<Integer>> ranksByFinding = new LinkedHashMap<>();
        List<Integer> skipped = new ArrayList<>();
        int checked = 0;
        for (Map.Entry<Setup, List<Integer>> each : ranksBySetup.entrySet()) {
            if (++checked > MAX_SETUPS) {
                skipped.addAll(each.getValue());
                continue;
            }
            for (Finding finding : check(each.getKey()))
                ranksByFinding.computeIfAbsent(finding, _ -> new ArrayList<>()).addAll(each.getValue());
        }
        List<Finding> findings = new ArrayList<>();
        ranksByFinding.forEach((finding, ranks) ->
                findings.add(finding.place().equals(Place.ENVIRONMENT) ? finding.at(environmentOf(ranks)) : finding));
        findings.addAll(differences());
        if (!skipped.isEmpty()) {
            String message = "The ranks have over " + MAX_SETUPS + " different environments. Check these as JOB:RANK.";
            findings.add(
                    new Finding(Severity.NOTE, Check.NOT_CHECKED, environmentOf(skipped), "", null, message, null));
        }
        return findings;
    }

    private List<Finding> check(Setup setup) {
        // A library that the MPI has tried and unloaded is most likely beside it.
        List<Path> places = new ArrayList<>(setup.libraries);
        places.addAll(prefixes);
        setup.libraries.stream().map(Path::getParent).filter(Objects::nonNull).forEach(places::add);
        Checker checker = new Checker(places);
        Checker loaded = new Checker(setup.libraries);
        Map<String, String> environment = new TreeMap<>(setup.environment);
        Inputs inputs = new Inputs(environment);
        if (!setup.isNative) inputs.readFloeFiles();
        for (Library mpi : List.of(Library.OMPI, Library.MPICH)) {
            if (loaded.findUnderPrefixes(mpi).isEmpty()) environment.keySet().removeIf(mpi::reads);
        }
        if (loaded.findUnderPrefixes(Library.OMPI).isPresent()) inputs.readOpenMpiFiles(checker.find(Library.OMPI));
        else environment.keySet().removeIf(Product.PRRTE::reads);
        if (loaded.findUnderPrefixes(Library.UCX).isPresent())
            inputs.readUcxFiles(checker.find(Library.UCX), setup.folder);
        inputs.readEnvironment();
        settings = Math.max(settings, inputs.gathered().all.size());
        return checker.check(inputs.gathered());
    }

    private static Place environmentOf(List<Integer> ranks) {
        return new Place("environment of " + Text.ranks(ranks), 0);
    }

    private List<Finding> differences() {
        Set<String> names = new TreeSet<>();
        ranksBySetup.keySet().forEach(setup -> names.addAll(setup.environment.keySet()));
        names.removeAll(LOCATES_FILES);
        List<Finding> findings = new ArrayList<>();
        for (String name : names) {
            Map<String, List<Integer>> ranksByValue = new LinkedHashMap<>();
            ranksBySetup.forEach((setup, ranks) -> {
                String value = setup.environment.get(name);
                ranksByValue
                        .computeIfAbsent(value == null ? "not set" : "'" + value + "'", _ -> new ArrayList<>())
                        .addAll(ranks);
            });
            if (ranksByValue.size() == 1) continue;
            String message = ranksByValue.entrySet().stream()
                    .map(each -> each.getKey() + " in " + Text.ranks(each.getValue()))
                    .collect(Collectors.joining("; ", "It differs between the ranks: ", "."));
            findings.add(
                    new Finding(Severity.WARNING, Check.DIFFERS, environmentOf(ranks()), name, null, message, null));
        }
        return findings;
    }
}
