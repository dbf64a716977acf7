package dev.floe.probes.settings;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.PrrteReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds each gathered setting against its product. It loads only the libraries that something is set for. */
public final class Checker {
    private final List<Path> prefixes;

    public Checker(List<Path> prefixes) {
        this.prefixes = prefixes;
    }

    /** Looks under each prefix, and then in the usual places. */
    public Optional<Installation> find(Library library) {
        return findUnderPrefixes(library).or(() -> Installation.find(library, null));
    }

    Optional<Installation> findUnderPrefixes(Library library) {
        return prefixes.stream()
                .flatMap(prefix -> Installation.find(library, prefix).stream())
                .findFirst();
    }

    public List<Finding> check(Assignments gathered) {
        return check(gathered, new Installed(gathered)::rules);
    }

    static List<Finding> check(Assignments gathered, Function<Product, Rules> rules) {
        List<Finding> findings = new ArrayList<>(gathered.findings);
        findings.removeIf(finding -> Library.isNoSetting(finding.name()));
        for (Product product : Product.values()) {
            List<Assignment> own = settingsOf(product, gathered);
            for (Assignment assignment : own) {
                findings.addAll(rules.apply(product).check(assignment));
                findings.addAll(NamedValues.check(assignment));
            }
            if (!own.isEmpty() && rules.apply(product) instanceof UninstalledRules uninstalled) {
                String message = Text.count(own.size(), "setting") + " only partly checked, from this one on: "
                        + uninstalled.reason();
                findings.add(own.getFirst().note(Check.NOT_CHECKED, message));
            }
        }
        List<EffectiveSettings> launches = EffectiveSettings.of(gathered, rules);
        launches.forEach(settings -> findings.addAll(Combinations.check(settings)));
        findings.addAll(OverriddenSettings.find(launches));
        dropScriptVariables(findings, gathered);
        dropSuperseded(findings);
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(
                                (Finding finding) -> finding.place().source())
                        .thenComparingInt(finding -> finding.place().line()))
                .toList();
    }

    private static List<Assignment> settingsOf(Product product, Assignments gathered) {
        return gathered.all.stream()
                .filter(assignment -> assignment.product() == product && !isLeftAlone(assignment))
                .toList();
    }

    /** A name such as {@code UCX_OPTIONS} that a script keeps for itself is no setting, unless it is a misspelt one. */
    private static void dropScriptVariables(List<Finding> findings, Assignments gathered) {
        Set<String> own = new HashSet<>();
        for (Assignment assignment : gathered.all) {
            if (!gathered.scriptVariables.contains(assignment.written())) continue;
            KnownNames known = KnownNames.of(assignment.product());
            if (!known.has(assignment.name())
                    && known.misspelt(assignment.name(), List.of()).isEmpty()) own.add(assignment.written());
        }
        own.retainAll(findings.stream()
                .filter(finding -> finding.is(Check.UNKNOWN_NAME) || finding.is(Check.ABSENT))
                .map(Finding::name)
                .toList());
        findings.removeIf(finding -> own.contains(finding.name()));
    }

    /** Drops what a rule across settings has said better. */
    private static void dropSuperseded(List<Finding> findings) {
        Set<List<Object>> explained = new HashSet<>();
        Set<String> repeated = new HashSet<>();
        for (Finding finding : findings) {
            if (finding.is(Check.DROPPED) || finding.is(Check.DEPRECATED))
                explained.add(List.of(finding.place(), finding.name()));
            if (finding.is(Check.REPEATED_OPTION)) repeated.add(finding.name());
        }
        findings.removeIf(
                finding -> (finding.is(Check.ABSENT) && explained.contains(List.of(finding.place(), finding.name())))
                        || (finding.is(Check.SHADOWED) && repeated.contains(finding.name())));
    }

    static boolean isLeftAlone(Assignment assignment) {
        boolean inherited = assignment.layer() == Assignment.Layer.ENVIRONMENT;
        return Library.isNoSetting(assignment.written()) || (inherited && isSetByLaunchers(assignment.written()));
    }

    /** A launcher that has dropped a name does not set it, so it is the user's. */
    static boolean isSetByLaunchers(String environmentName) {
        return Library.isSetByLaunchers(environmentName) && !DroppedNames.has(environmentName);
    }

    /** Asks each library when its rules are first needed. */
    private final class Installed {
        private final Map<Product, Rules> made = new EnumMap<>(Product.class);
        private final Assignments gathered;
        private @Nullable PrrteReport launcher;

        Installed(Assignments gathered) {
            this.gathered = gathered;
        }

        Rules rules(Product product) {
            return made.computeIfAbsent(product, this::load);
        }

        private Rules load(Product product) {
            List<Assignment> own = settingsOf(product, gathered);
            if (own.isEmpty() && !(product.isLaunchers() && isAskedOfLauncher()))
                return new UninstalledRules(product, "Nothing is set for it.");
            try {
                return product.library()
                        .map(library -> ask(product, library, own))
                        .orElseGet(FloeRules::new);
            } catch (FloeException e) {
                return new UninstalledRules(product, String.valueOf(e.getMessage()));
            }
        }

        private Rules ask(Product product, Library library, List<Assignment> own) {
            Installation installation = find(library).orElseThrow(() -> new FloeException(notFound(library)));
            LibraryProbe probe = new LibraryProbe(installation, LibraryProbe.TIME_LIMIT).with(Map.of());
            return switch (product) {
                case UCX -> new UcxRules(probe, own);
                case MPICH -> new MpichRules(probe, own);
                case OFI -> new OfiRules(installation, probe.read());
                case PRRTE ->
                    new OmpiRules(product, installation, launcher(probe).prrte(), this::rules);
                case PMIX ->
                    new OmpiRules(product, installation, launcher(probe).pmix(), this::rules);
                default -> new OmpiRules(product, installation, probe.read(), this::rules);
            };
        }

        private PrrteReport launcher(LibraryProbe probe) {
            if (launcher == null)
                launcher = probe.launcher()
                        .orElseThrow(() -> new FloeException("There is no PRRTE beside "
                                + probe.installation().file() + ". It comes with Open MPI 5."));
            return launcher;
        }

        private boolean isAskedOfLauncher() {
            return settingsOf(Product.OMPI, gathered).stream()
                    .anyMatch(assignment -> OmpiNames.owner(assignment.name()) != Product.OMPI);
        }
    }

    private String notFound(Library library) {
        String tried = prefixes.stream().map(Path::toString).collect(Collectors.joining(" or "));
        return Installation.notFound(library, null)
                + (prefixes.isEmpty() ? "" : " It is not under " + tried + " either.");
    }
}
