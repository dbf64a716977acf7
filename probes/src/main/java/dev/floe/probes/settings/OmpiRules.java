package dev.floe.probes.settings;

import dev.floe.probes.library.Installation;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks Open MPI's MCA variables. Open MPI reports almost nothing itself, so its ways of reading are spelt out here. */
final class OmpiRules extends LibraryRules {
    private static final Set<String> BOOLEANS =
            Set.of("true", "t", "yes", "y", "enabled", "false", "f", "no", "n", "disabled");
    private static final Pattern QUOTED_OR_COMMENTED = Pattern.compile("[\"'].*|.*\\s#.*");

    OmpiRules(Installation installation, LibraryReport report) {
        super(installation, report);
    }

    @Override
    String listedName(String name) {
        String withoutProject = name.replaceFirst("^(opal|ompi)_", "");
        return !byName.containsKey(name) && byName.containsKey(withoutProject) ? withoutProject : name;
    }

    @Override
    public int strength(String name) {
        // mpirun turns every source into an environment variable, and Open MPI reads the synonym last.
        return variable(name).equals(listedName(name)) ? 0 : 1;
    }

    @Override
    List<Finding> checkUnlisted(Assignment assignment) {
        String name = assignment.name();
        if (OmpiNames.isOfAnotherLayer(name)) {
            return List.of(assignment.note(
                    "not-checked",
                    "It belongs to the launcher or to OpenSHMEM, whose variables the library does not list."));
        }
        if (name.matches("btl_(vader|sm)_single_copy_mechanism") && byName.containsKey("smsc")) {
            return List.of(assignment.warning(
                    "deprecated", title() + " ignores it. Select with " + assignment.prefix() + "smsc, as in ^cma."));
        }
        String framework = OmpiNames.framework(name);
        Optional<String> absent = OmpiNames.components(framework).stream()
                .filter(component -> name.startsWith(framework + "_" + component + "_")
                        && !installed(framework).contains(component))
                .filter(component -> byName.keySet().stream()
                        .noneMatch(known -> known.startsWith(framework + "_" + component + "_")))
                .findFirst();
        if (absent.isPresent() || (name.equals(framework) && OmpiNames.hasFrameworkOf(name))) {
            String part = framework + absent.map(component -> "/" + component).orElse("");
            return List.of(assignment.note(
                    "absent", title() + " has no " + part + " here, so this has no effect on this host."));
        }
        return List.of(assignment.unknown(
                Optional.of("opal_" + name).filter(byName::containsKey).or(() -> nearest(name, ""))));
    }

    @Override
    List<Finding> checkValue(Assignment assignment, String value, Parameter variable) {
        boolean fromFile = assignment.layer().name().endsWith("FILE")
                && assignment.prefix().isEmpty();
        if (fromFile && QUOTED_OR_COMMENTED.matcher(value).matches() && !value.matches("\\d+[kKmMgG]?\\s+#.*")) {
            return List.of(assignment.error(
                    "misread-value",
                    "Open MPI keeps quotes and a trailing comment as part of the value. Remove them."));
        }
        // mpirun copies a file's values into the environment, comments included.
        String text = value.replaceFirst("(?<=\\w)\\s+#.*", "");
        if (variable.type().equals("bool")) {
            boolean fine = BOOLEANS.contains(text) || text.matches("-?\\d*");
            return fine ? List.of() : rejected(assignment, "Write 0, 1, true, false, yes or no, in lower case.");
        }
        if (!variable.choices().isEmpty()) return choice(assignment, text, variable);
        if (variable.name().equals(variable.framework())) return selection(assignment, text, variable.framework());
        if (variable.type().equals("double")) {
            return text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
                    ? List.of()
                    : misread(assignment, "a different number", "Write a plain number.");
        }
        return variable.type().contains("string") ? List.of() : integer(assignment, text, variable.type());
    }

    private List<Finding> integer(Assignment assignment, String text, String type) {
        CInteger number = CInteger.parse(text);
        int power = number.rest().isEmpty()
                ? 0
                : "kmg".indexOf(Character.toLowerCase(number.rest().charAt(0))) + 1;
        BigInteger reading = number.value().shiftLeft(10 * power);
        if (!number.isAsMeant() || !number.rest().matches("(?i)([kmg]i?)?b?\\s*")) {
            return misread(assignment, reading.toString(), "Write a whole number, with k, m or g if you like.");
        }
        int bits =
                type.startsWith("int") && !type.contains("64") ? 31 : type.matches("unsigned_int|uint32_t") ? 32 : 64;
        return reading.bitLength() > bits
                ? rejected(assignment, "It is too large for its type, " + type + ".")
                : List.of();
    }

    private List<Finding> choice(Assignment assignment, String text, Parameter variable) {
        List<Parameter.Choice> choices = variable.choices();
        boolean flags = choices.size() > 2 && choices.stream().allMatch(choice -> Long.bitCount(choice.number()) == 1);
        boolean anyNumber = flags || variable.name().endsWith("verbose");
        for (String item : flags ? items(text) : List.of(text)) {
            boolean listed = choices.stream()
                    .anyMatch(choice ->
                            choice.name().equalsIgnoreCase(item) || item.equals(Long.toString(choice.number())));
            if (listed || (anyNumber && item.matches("-?\\d+|0x\\p{XDigit}+"))) continue;
            // An automatic boolean is listed as auto, true and false, and takes every spelling of a boolean.
            if (BOOLEANS.contains(item)
                    && choices.stream().anyMatch(choice -> choice.name().equals("true"))) continue;
            String allowed = choices.stream()
                    .map(choice -> choice.name() + " (" + choice.number() + ")")
                    .collect(Collectors.joining(", "));
            return rejected(assignment, "It takes " + allowed + ".");
        }
        return List.of();
    }

    private List<Finding> selection(Assignment assignment, String text, String framework) {
        if (items(text).stream().anyMatch(item -> item.contains("^"))) {
            return rejected(assignment, "A ^ may stand only at the start, where it excludes the whole list.");
        }
        return items(text).stream()
                .flatMap(item -> checkItem(
                        assignment,
                        framework + " component",
                        item,
                        installed(framework),
                        OmpiNames.components(framework))
                        .stream())
                .toList();
    }

    private Set<String> installed(String framework) {
        return report.variables().stream()
                .filter(variable -> variable.framework().equals(framework)
                        && !variable.component().equals("base"))
                .map(Parameter::component)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
