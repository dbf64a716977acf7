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
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps that checking a setting of any installed library takes: its name, its deprecation, its value. */
abstract class LibraryRules implements Rules {
    final Product product;
    final Installation installation;
    final LibraryReport report;
    final Map<String, Parameter> byName = new LinkedHashMap<>();
    private @Nullable String binary;

    LibraryRules(Product product, Installation installation, LibraryReport report) {
        this.product = product;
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
        // Open MPI's manual still gives the launcher's old names, and they work without a word.
        if (variable.deprecated() && !product.isLaunchers()) {
            String advice = variable.synonymOf() != null
                    ? "Use " + assignment.prefix() + variable.synonymOf() + "."
                    : variable.help().replaceAll("\\s+", " ");
            findings.add(assignment.warning(Check.DEPRECATED, ("It is deprecated. " + advice).strip()));
        }
        String value = assignment.value();
        if (value != null) findings.addAll(checkValue(assignment, value, variable));
        return findings;
    }

    @Override
    public final Optional<Parameter> listed(String name) {
        return Optional.ofNullable(byName.get(listedName(name)));
    }

    @Override
    public final Release release() {
        return new Release(report.version());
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
        return product.title() + " " + report.version();
    }

    /**
     * Judges a name that this build does not list. It is wrong only if no other build or release has it either.
     *
     * @param sharedPrefix what all names begin with, which would make any two short ones look alike
     * @param isOfAbsentPart whether it begins like the names of a component that this build lacks
     */
    final Finding unlisted(Assignment assignment, String name, String sharedPrefix, boolean isOfAbsentPart) {
        KnownNames known = KnownNames.of(product);
        Optional<String> meant = known.misspelt(name, byName.keySet());
        if (meant.isPresent()) return assignment.unknown(meant);
        if (isOfAbsentPart || known.has(name) || known.hasFamilyOf(name)) return absent(assignment);
        List<String> stems = Stream.concat(byName.keySet().stream(), known.all().stream())
                .filter(other -> other.startsWith(sharedPrefix))
                .map(other -> other.substring(sharedPrefix.length()))
                .toList();
        String stem = name.startsWith(sharedPrefix) ? name.substring(sharedPrefix.length()) : name;
        return assignment.unknown(Names.nearest(stem, stems).map(other -> sharedPrefix + other));
    }

    final Finding absent(Assignment assignment) {
        return assignment.note(
                Check.ABSENT, title() + " here has no such variable. It belongs to another build or release.");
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

    /** Whether the name begins with one of these parts, of which this build has no variable at all. */
    final boolean isOfAbsentPart(String name, String prefix, Collection<String> parts) {
        return parts.stream()
                .map(part -> prefix + part + "_")
                .anyMatch(start ->
                        name.startsWith(start) && byName.keySet().stream().noneMatch(known -> known.startsWith(start)));
    }

    /** Judges one item of a list of components: fine when installed, a note when only known, else an error. */
    final List<Finding> checkItem(
            Assignment assignment, String noun, String item, Collection<String> here, Collection<String> known) {
        if (here.contains(item)) return List.of();
        boolean excluded = String.valueOf(assignment.value()).startsWith("^");
        if (known.contains(item)) {
            String message = "The " + noun + " '" + item + "' is not available to " + title() + " on this host.";
            return excluded ? List.of() : List.of(assignment.note(Check.ABSENT, message));
        }
        if (item.startsWith("^"))
            return rejected(assignment, "A ^ may stand only at the start, where it excludes the whole list.");
        if (!item.equals(item.strip())) return rejected(assignment, "A list has no spaces in it.");
        List<String> all = new ArrayList<>(here);
        all.addAll(known);
        // Excluding what does not exist does no harm, unless something else was meant.
        if (excluded && item.matches("\\w+") && all.stream().noneMatch(other -> isMisspelling(item, other)))
            return List.of();
        String choices =
                here.isEmpty() || product.isLaunchers() ? "" : " This host has " + String.join(", ", here) + ".";
        return List.of(assignment.error(
                Check.INVALID_VALUE,
                "There is no " + noun + " '" + item + "'." + Names.suggestion(item, all) + choices));
    }

    /** Many real names of three letters are one letter apart, so there only swapped letters count. */
    private static boolean isMisspelling(String item, String real) {
        if (item.length() > 3) return KnownNames.isNear(item, real);
        return Arrays.equals(
                item.toLowerCase(Locale.ROOT).chars().sorted().toArray(),
                real.chars().sorted().toArray());
    }

    final List<Finding> rejected(Assignment assignment, String expected) {
        return List.of(assignment.error(Check.INVALID_VALUE, title() + " rejects this value. " + expected));
    }

    final List<Finding> misread(Assignment assignment, String reading, String advice) {
        return List.of(
                assignment.error(Check.MISREAD_VALUE, title() + " silently reads this as " + reading + ". " + advice));
    }
}
