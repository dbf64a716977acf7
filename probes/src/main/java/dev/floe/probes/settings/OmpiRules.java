package dev.floe.probes.settings;

import dev.floe.probes.library.Installation;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the MCA variables of Open MPI, PRRTE or PMIx. They report almost nothing, so their ways of reading are spelt out here. */
final class OmpiRules extends LibraryRules {
    private static final Set<String> BOOLEANS =
            Set.of("true", "t", "yes", "y", "enabled", "false", "f", "no", "n", "disabled");
    private static final Pattern QUOTED_OR_COMMENTED = Pattern.compile("[\"'].*|.*\\s#.*");

    private static final Pattern FOR_ONE_INTERFACE = Pattern.compile("(btl_tcp_(?:bandwidth|latency))_.+");
    private static final Pattern MAPPING_MODIFIER = Pattern.compile("(?i)(no)?oversubscribe|nolocal|hwtcpus");

    private final Function<Product, Rules> launcher;

    /** @param launcher gives the rules of PRRTE and PMIx */
    OmpiRules(Product product, Installation installation, LibraryReport report, Function<Product, Rules> launcher) {
        super(product, installation, report);
        this.launcher = launcher;
    }

    @Override
    String listedName(String name) {
        String withoutProject = name.replaceFirst("^(opal|ompi|prte|pmix)_", "");
        boolean hasOwnProject = OmpiNames.owner(name) == product;
        return hasOwnProject && !byName.containsKey(name) && byName.containsKey(withoutProject) ? withoutProject : name;
    }

    @Override
    public int strength(String name) {
        // mpirun turns every source into an environment variable, and Open MPI reads the synonym last.
        return variable(name).equals(listedName(name)) ? 0 : 1;
    }

    @Override
    List<Finding> checkUnlisted(Assignment assignment) {
        String name = assignment.name();
        String value = assignment.value();
        Matcher perInterface = FOR_ONE_INTERFACE.matcher(name);
        Parameter general = perInterface.matches() ? byName.get(perInterface.group(1)) : null;
        if (general != null) return value == null ? List.of() : checkValue(assignment, value, general);
        Product owner = OmpiNames.owner(name);
        if (product == Product.OMPI && owner != Product.OMPI) return checkForLauncher(assignment, owner);
        if (OmpiNames.isFramework(product, name)) return value == null ? List.of() : selection(assignment, value, name);
        KnownNames known = KnownNames.of(product);
        Optional<Finding> misplaced = known.has(name) ? Optional.empty() : misplaced(assignment);
        if (misplaced.isPresent()) return List.of(misplaced.get());
        return List.of(unlisted(assignment, name, "", mayBeAnotherBuilds(name)));
    }

    /** Whether the name is for a component whose variables Floe cannot all know, such as a vendor's. */
    private boolean mayBeAnotherBuilds(String name) {
        String[] words = name.split("_", 3);
        if (words.length < 3 || !OmpiNames.isFramework(product, words[0])) return false;
        if (words[1].equals("base")) return words[2].equals("verbose");
        List<String> components = OmpiNames.components(words[0]);
        // The launcher's components gain variables in nearly every release.
        if (components.stream().anyMatch(component -> name.startsWith(words[0] + "_" + component + "_")))
            return product.isLaunchers() || isOfAbsentPart(name, words[0] + "_", components);
        // A real variable's ending gives away a component that was left out or misspelt. Any may have a priority.
        Predicate<String> endsReal = ending -> ending.contains("_")
                && Stream.concat(byName.keySet().stream(), KnownNames.of(product).all().stream())
                        .anyMatch(real -> real.startsWith(words[0] + "_") && real.endsWith("_" + ending));
        return !endsReal.test(words[2])
                && !endsReal.test(words[1] + "_" + words[2])
                && components.stream().noneMatch(component -> KnownNames.isNear(words[1], component));
    }

    /** Open MPI 4 has the launcher's variables itself. Open MPI 5 hands them to PRRTE and PMIx. */
    private List<Finding> checkForLauncher(Assignment assignment, Product owner) {
        String name = assignment.name();
        Rules rules = launcher.apply(owner);
        String handedOver = name.replaceFirst("^plm_rsh_", "plm_ssh_");
        if (rules.listed(handedOver).isPresent()) {
            return rules.check(assignment.handedTo(owner, handedOver)).stream()
                    .map(finding -> assignment.finding(finding.severity(), finding.kind(), finding.message()))
                    .toList();
        }
        if (OmpiNames.isFramework(product, name))
            return assignment.value() == null ? List.of() : selection(assignment, assignment.value(), name);
        if (KnownNames.of(product).has(name) && release().isBefore("5")) return List.of();
        KnownNames ofLauncher = KnownNames.of(owner);
        if (ofLauncher.has(name) || KnownNames.of(product).has(name)) return List.of(absent(assignment));
        Optional<String> meant = ofLauncher.misspelt(name, List.of());
        // The launcher's components for other batch systems have variables that no list here has.
        return List.of(meant.isPresent() ? assignment.unknown(meant) : unlisted(assignment, name, "", true));
    }

    /** A real name with too little or too much in front, or one that is another product's. */
    private Optional<Finding> misplaced(Assignment assignment) {
        String name = assignment.name();
        Optional<String> meant = Stream.of("opal_" + name, "prte_" + name, name.replaceFirst("^\\w+?_MCA_", ""))
                .filter(byName::containsKey)
                .findFirst();
        if (meant.isPresent()) return Optional.of(assignment.unknown(meant));
        Optional<String> successor = DroppedNames.successor(Product.OMPI.mcaPrefix() + name);
        if (product == Product.PRRTE
                && successor.isPresent()
                && KnownNames.of(Product.OMPI).has(name)) {
            return Optional.of(assignment.error(
                    Check.UNKNOWN_NAME,
                    "This name is Open MPI 4's, and PRRTE ignores it. In its place, set " + successor.get() + "."));
        }
        return Stream.of(Product.UCX, Product.OFI, Product.OMPI, Product.PRRTE, Product.PMIX)
                .filter(other -> other != product && !name.startsWith("mca_"))
                .filter(other -> KnownNames.of(other).has(name) || OmpiNames.isFramework(other, name))
                .filter(other -> other.mcaPrefix().isEmpty() || other == OmpiNames.owner(name))
                .findFirst()
                .map(other -> assignment.error(
                        Check.UNKNOWN_NAME,
                        product.title() + " has no such variable, and ignores it. It is " + other.title() + "'s: set "
                                + other.mcaPrefix() + name + " in the environment."));
    }

    @Override
    List<Finding> checkValue(Assignment assignment, String value, Parameter variable) {
        boolean fromFile = assignment.layer().isFile() && assignment.prefix().isEmpty();
        if (fromFile && QUOTED_OR_COMMENTED.matcher(value).matches() && !value.matches("\\d+[kKmMgG]?\\s+#.*")) {
            return List.of(assignment.error(
                    Check.MISREAD_VALUE,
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
        if (variable.name().matches("mapby|rmaps_default_mapping_policy")
                && MAPPING_MODIFIER.matcher(text).matches())
            return rejected(assignment, "A modifier follows a colon, even with no policy before it: :" + text + ".");
        if (variable.name().matches("(prte|oob_tcp)_if_include")
                && text.matches("lo0?|127\\.[\\d./]+")
                && product == Product.PRRTE
                && release().isAtLeast("3.0.11")) {
            return List.of(
                    assignment.warning(
                            Check.INVALID_VALUE,
                            title()
                                    + " passes over the loopback interface if the host has another, so mpirun finds none and stops."));
        }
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
        for (String item : flags ? NameList.parse(text).names() : List.of(text)) {
            CInteger number = CInteger.parse(item);
            boolean isNumber =
                    item.isEmpty() || (number.isAsMeant() && number.rest().isEmpty());
            boolean listed = choices.stream()
                    .anyMatch(choice -> choice.name().equalsIgnoreCase(item)
                            || (isNumber && number.value().equals(BigInteger.valueOf(choice.number()))));
            if (listed || (anyNumber && isNumber)) continue;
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
        // Floe knows no components of this framework beyond the installed ones, so another build may have any.
        if (OmpiNames.components(framework).isEmpty()) return List.of();
        return NameList.parse(text).names().stream()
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
        // The launcher's registry does not show a component that has no variable.
        if (product.isLaunchers()) return new TreeSet<>(OmpiNames.components(framework));
        return report.variables().stream()
                .filter(variable -> variable.framework().equals(framework)
                        && !variable.component().equals("base"))
                .map(Parameter::component)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
