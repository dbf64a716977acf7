package dev.floe.cli.info;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Names;
import dev.floe.probes.library.BuildFacts;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.UcxDevices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answers about an installed library, besides its variables. */
record LibrarySections(LibraryProbe probe, LibraryReport report) {
    Section version() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("library", probe.installation().library().title());
        facts.put("version", report.version());
        facts.put("path", probe.installation().file().toString());
        return Section.facts("version", facts);
    }

    Section build() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("prefix", probe.installation().prefix().toString());
        for (String line : report.build()) {
            String[] parts = line.split(": ", 2);
            if (parts.length == 2) facts.put(parts[0], parts[1]);
        }
        try {
            facts.putAll(BuildFacts.configuration(probe.installation()));
        } catch (FloeException e) {
            probe.messages().accept(String.valueOf(e.getMessage()));
        }
        return Section.facts("build", facts);
    }

    Section paths(String name) {
        Map<String, String> paths = BuildFacts.paths(probe.installation());
        if (name.equals("all")) return Section.facts("path", paths);
        if (!paths.containsKey(name)) {
            throw new FloeException("--path takes all, or one of " + String.join(", ", paths.keySet()) + "."
                    + Names.suggestion(name, paths.keySet()));
        }
        return Section.facts("path", Map.of(name, paths.get(name)));
    }

    Section providers(@Nullable String only) {
        List<LibraryReport.Provider> providers = report.providers().stream()
                .filter(provider -> only == null
                        || List.of(provider.name().split("[;/]")).contains(only)
                        || provider.name().equals(only))
                .toList();
        if (only != null && providers.isEmpty()) throw missing(only);
        return switch (probe.installation().library()) {
            case UCX ->
                Section.table("transports", providers, "TRANSPORT,DEVICE", one -> List.of(one.name(), one.device()));
            case OFI ->
                Section.table(
                        "providers",
                        providers,
                        "PROVIDER,DOMAIN,ENDPOINT",
                        one -> List.of(one.name(), one.device(), one.detail()));
            case OMPI, MPICH -> Section.table("components", providers, "COMPONENT", one -> List.of(one.name()));
        };
    }

    /** In full, which takes opening each of them. */
    Section ucxTransports(@Nullable String only) {
        List<UcxDevices.Transport> found = probe.ucxDevices(only).transports();
        if (only != null && found.isEmpty()) throw missing(only);
        return UcxSections.transports(found, report.providers());
    }

    private FloeException missing(String provider) {
        List<String> names =
                report.providers().stream().map(LibraryReport.Provider::name).toList();
        return new FloeException(probe.installation().library().title() + " has no '" + provider
                + "' on this host; -d lists what it has." + Names.suggestion(provider, names));
    }

    Section performanceVariables(VariableOptions options) {
        var variables = report.performanceVariables().stream()
                .filter(variable -> options.matches(variable.name()) && variable.level() <= options.highestLevel(true))
                .toList();
        return Section.table(
                "performanceVariables",
                variables,
                "NAME,CLASS,TYPE,>LEVEL,HELP",
                one -> List.of(one.name(), one.kind(), one.type(), one.level(), Text.firstLine(one.help())));
    }

    Section categories(VariableOptions options) {
        return Section.table(
                "categories",
                report.categories().stream()
                        .filter(category -> options.matches(category.name()))
                        .toList(),
                "NAME,>CVARS,>PVARS,>CATEGORIES,HELP",
                one -> List.of(
                        one.name(),
                        one.variables(),
                        one.performanceVariables(),
                        one.categories(),
                        Text.firstLine(one.help())));
    }
}
