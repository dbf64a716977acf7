package dev.floe.probes.settings;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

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
        List<Finding> findings = new ArrayList<>(gathered.findings);
        findings.removeIf(finding -> Library.isNoSetting(finding.name()));
        Map<Product, Rules> rules = new EnumMap<>(Product.class);
        for (Product product : Product.values()) {
            List<Assignment> own = gathered.all.stream()
                    .filter(assignment -> assignment.product() == product && !isLeftAlone(assignment))
                    .toList();
            if (own.isEmpty()) continue;
            try {
                Rules productRules =
                        product.library().map(library -> rules(library, own)).orElseGet(FloeRules::new);
                rules.put(product, productRules);
                own.forEach(assignment -> findings.addAll(productRules.check(assignment)));
            } catch (FloeException e) {
                String message =
                        Text.count(own.size(), "setting") + " not checked, from this one on: " + e.getMessage();
                findings.add(own.getFirst().note("not-checked", message));
            }
        }
        findings.addAll(OverriddenSettings.find(gathered, rules));
        return findings.stream()
                .distinct()
                .sorted(Comparator.comparing(
                                (Finding finding) -> finding.place().source())
                        .thenComparingInt(finding -> finding.place().line()))
                .toList();
    }

    private static boolean isLeftAlone(Assignment assignment) {
        boolean inherited = assignment.layer() == Assignment.Layer.ENVIRONMENT;
        return Library.isNoSetting(assignment.written())
                || (inherited && Library.isSetByLaunchers(assignment.written()));
    }

    private Rules rules(Library library, List<Assignment> assignments) {
        Installation installation = find(library).orElseThrow(() -> new FloeException(notFound(library)));
        LibraryProbe probe = new LibraryProbe(installation, LibraryProbe.TIME_LIMIT);
        return switch (library) {
            case UCX -> new UcxRules(installation, probe, assignments);
            case OMPI -> new OmpiRules(installation, probe.readWith(Map.of(), List.of()));
            case MPICH -> new MpichRules(installation, probe, assignments);
            case OFI -> new OfiRules(installation, probe.readWith(Map.of(), List.of()));
        };
    }

    private String notFound(Library library) {
        String tried = prefixes.stream().map(Path::toString).collect(Collectors.joining(" or "));
        return Installation.notFound(library, null)
                + (prefixes.isEmpty() ? "" : " It is not under " + tried + " either.");
    }
}
