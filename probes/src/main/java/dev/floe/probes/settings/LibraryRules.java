package dev.floe.probes.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.floe.engine.variable.Names;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps that checking a setting of any installed library takes: its name, its deprecation, its value. */
abstract class LibraryRules implements Rules {
    final Installation installation;
    final LibraryReport report;
    final Map<String, Parameter> byName = new LinkedHashMap<>();
    private @Nullable String binary;

    LibraryRules(Installation installation, LibraryReport report) {
        this.installation = installation;
        this.report = report;
        report.variables().forEach(variable -> byName.put(variable.name(), variable));
        report.variables().forEach(variable -> variable.synonyms().forEach(name -> byName.putIfAbsent(name, variable)));
    }

    abstract List<Finding> checkUnlisted(Assignment assignment);

    abstract List<Finding> checkValue(Assignment assignment, String value, Parameter variable);

    @Override
    public final List<Finding> check(Assignment assignment) {
        Parameter variable = byName.get(listedName(assignment.name()));
        if (variable == null) return checkUnlisted(assignment);
        List<Finding> findings = new ArrayList<>();
        if (variable.deprecated()) {
            String advice = variable.synonymOf() != null
                    ? "Use " + assignment.prefix() + variable.synonymOf() + "."
                    : variable.help().replaceAll("\\s+", " ");
            findings.add(assignment.warning("deprecated", ("It is deprecated. " + advice).strip()));
        }
        String value = assignment.value();
        if (value != null) findings.addAll(checkValue(assignment, value, variable));
        return findings;
    }

    String listedName(String name) {
        return name;
    }

    @Override
    public String variable(String name) {
        Parameter variable = byName.get(listedName(name));
        return variable != null && variable.synonymOf() != null ? variable.synonymOf() : listedName(name);
    }

    final String title() {
        return installation.library().title() + " " + report.version();
    }

    /** Compares without the prefix that all names share, which would make any two short names look alike. */
    final Optional<String> nearest(String name, String sharedPrefix) {
        List<String> stems = byName.keySet().stream()
                .filter(known -> known.startsWith(sharedPrefix))
                .map(known -> known.substring(sharedPrefix.length()))
                .toList();
        String stem = name.startsWith(sharedPrefix) ? name.substring(sharedPrefix.length()) : name;
        return Names.nearest(stem, stems).map(known -> sharedPrefix + known);
    }

    /** Whether the name is one of the library's own strings, as those are that it reads but does not list. */
    final boolean mentions(String name) {
        try {
            if (binary == null) binary = Files.readString(installation.file(), ISO_8859_1);
            return binary.contains("\0" + name + "\0");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A note for a name that begins like those of an optional part, of which this build has no variable at all. */
    final Optional<Finding> absentPart(Assignment assignment, String prefix, String parts) {
        String name = listedName(assignment.name());
        return List.of(parts.split(" ")).stream()
                .filter(part -> name.startsWith(prefix + part + "_"))
                .filter(part -> byName.keySet().stream().noneMatch(known -> known.startsWith(prefix + part + "_")))
                .findFirst()
                .map(part -> assignment.note(
                        "absent", title() + " has no " + part + " support here, so this has no effect on this host."));
    }

    /** Judges one item of a list of components: fine when installed, a note when only known, else an error. */
    final List<Finding> checkItem(
            Assignment assignment, String noun, String item, Collection<String> here, Collection<String> known) {
        if (here.contains(item)) return List.of();
        if (known.contains(item)) {
            boolean excluded = String.valueOf(assignment.value()).startsWith("^");
            String message = "The " + noun + " '" + item + "' is not available to " + title() + " on this host.";
            return excluded ? List.of() : List.of(assignment.note("absent", message));
        }
        List<String> all = new ArrayList<>(here);
        all.addAll(known);
        String choices = here.isEmpty() ? "" : " This host has " + String.join(", ", here) + ".";
        return List.of(assignment.error(
                "invalid-value", "There is no " + noun + " '" + item + "'." + Names.suggestion(item, all) + choices));
    }

    final List<Finding> rejected(Assignment assignment, String expected) {
        return List.of(assignment.error("invalid-value", title() + " rejects this value. " + expected));
    }

    final List<Finding> misread(Assignment assignment, String reading, String advice) {
        return List.of(
                assignment.error("misread-value", title() + " silently reads this as " + reading + ". " + advice));
    }

    static List<String> items(String list) {
        return List.of(list.replaceFirst("^\\^+", "").split(",")).stream()
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
