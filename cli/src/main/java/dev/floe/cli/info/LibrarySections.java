package dev.floe.cli.info;

import dev.floe.cli.kit.Table;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Names;
import dev.floe.probes.library.BuildFacts;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The answers about an installed library, besides its variables. */
record LibrarySections(Installation installation, LibraryReport report) {
    Section version() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("library", installation.library().title());
        facts.put("version", report.version());
        facts.put("path", installation.file().toString());
        return Section.facts("version", facts);
    }

    Section build(Consumer<String> complaints) {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("prefix", installation.prefix().toString());
        for (String line : report.build()) {
            String[] parts = line.split(": ", 2);
            if (parts.length == 2) facts.put(parts[0], parts[1]);
        }
        try {
            facts.putAll(BuildFacts.configuration(installation));
        } catch (FloeException e) {
            complaints.accept(String.valueOf(e.getMessage()));
        }
        return Section.facts("build", facts);
    }

    Section paths(String name) {
        Map<String, String> paths = BuildFacts.paths(installation);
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
        if (only != null && providers.isEmpty()) {
            List<String> names = report.providers().stream()
                    .map(LibraryReport.Provider::name)
                    .toList();
            throw new FloeException(installation.library().title() + " has no '" + only
                    + "' on this host; -d lists what it has." + Names.suggestion(only, names));
        }
        Library library = installation.library();
        return switch (library) {
            case UCX ->
                Section.table(
                        "transports",
                        providers,
                        new Table("TRANSPORT", "DEVICE"),
                        (table, one) -> table.row(one.name(), one.device()));
            case OFI ->
                Section.table(
                        "providers",
                        providers,
                        new Table("PROVIDER", "DOMAIN", "ENDPOINT"),
                        (table, one) -> table.row(one.name(), one.device(), one.detail()));
            case OMPI, MPICH ->
                Section.table("components", providers, new Table("COMPONENT"), (table, one) -> table.row(one.name()));
        };
    }

    Section performanceVariables(VariableOptions options) {
        var variables = report.performanceVariables().stream()
                .filter(variable -> options.matches(variable.name()) && variable.level() <= options.highestLevel(true))
                .toList();
        return Section.table(
                "performanceVariables",
                variables,
                new Table("NAME", "CLASS", "TYPE", ">LEVEL", "HELP"),
                (table, one) -> table.row(one.name(), one.kind(), one.type(), one.level(), Text.firstLine(one.help())));
    }

    Section categories(VariableOptions options) {
        return Section.table(
                "categories",
                report.categories().stream()
                        .filter(category -> options.matches(category.name()))
                        .toList(),
                new Table("NAME", ">CVARS", ">PVARS", ">CATEGORIES", "HELP"),
                (table, one) -> table.row(
                        one.name(),
                        one.variables(),
                        one.performanceVariables(),
                        one.categories(),
                        Text.firstLine(one.help())));
    }
}
