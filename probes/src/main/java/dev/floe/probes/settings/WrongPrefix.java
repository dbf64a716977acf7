package dev.floe.probes.settings;

import dev.floe.probes.settings.Finding.Severity;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds environment variables that no library reads because of a mistake in their prefix. */
final class WrongPrefix {
    private static final int MOST_WORDS = 3;

    /** {@code lookalikes} are the wrong prefixes that people write, in capitals and without underscores. */
    private record Prefix(Product product, String text, String lookalikes) {}

    private static final List<Prefix> PREFIXES = List.of(
            new Prefix(Product.OMPI, "OMPI_MCA_", "(OMPI|OPENMPI|OPMI|OMP|MPI|OPAL|ORTE)(MCA|MAC)|OMPI|OPENMPI|MCA"),
            new Prefix(Product.PRRTE, "PRTE_MCA_", "(PRR?TE|PTRE|PRET|ORTE)(MCA|MAC)|PRR?TE"),
            new Prefix(Product.PMIX, "PMIX_MCA_", "(PMIX?|PIMX|PMXI|OPENPMIX)(MCA|MAC)|PMIX"),
            new Prefix(Product.FLOE, "FLOE_MCA_", "(FLOE|FOLE|FLEO|FLOW)(MCA|MAC)"),
            new Prefix(Product.MPICH, "MPIR_CVAR_", "(MPIR|MPI|MPRI)(CVARS?|VAR|CAVR|CVRA)"),
            new Prefix(Product.UCX, "UCX_", "UCX|UXC|CUX|OPENUCX"),
            new Prefix(Product.OFI, "FI_", "FI|LIBFABRIC"));

    private WrongPrefix() {}

    static Optional<Finding> find(String variable, @Nullable String value, Place place) {
        return meant(variable).map(meant -> {
            String message = "Nothing reads a variable with this prefix. Did you mean " + meant + "?";
            return new Finding(Severity.ERROR, Check.WRONG_PREFIX, place, variable, value, message, meant);
        });
    }

    /** Empty unless the rest is a real name, since people name their own variables after the libraries too. */
    static Optional<String> meant(String variable) {
        int end = 0;
        for (int words = 0; words < MOST_WORDS; words++) {
            end = variable.indexOf('_', end) + 1;
            if (end == 0) break;
            String head = variable.substring(0, end).replace("_", "").toUpperCase(Locale.ROOT);
            for (Prefix prefix : PREFIXES) {
                if (!head.matches(prefix.lookalikes())) continue;
                Optional<String> meant = real(prefix, variable.substring(end), head.matches(".*M(CA|AC)"));
                if (meant.isPresent()) return meant;
            }
        }
        return Optional.empty();
    }

    private static Optional<String> real(Prefix prefix, String rest, boolean saysMca) {
        boolean isMca = !prefix.product().mcaPrefix().isEmpty();
        // Without MCA in it, a name in capitals such as PMIX_GDS or OMPI_IO may be the launcher's or a script's own.
        String name =
                !isMca ? prefix.text() + rest.toUpperCase(Locale.ROOT) : saysMca ? rest.toLowerCase(Locale.ROOT) : rest;
        KnownNames known = KnownNames.of(prefix.product());
        boolean isReal = known.has(name) || (isMca && OmpiNames.isFramework(prefix.product(), name));
        return isReal ? Optional.of(prefix.product().mcaPrefix() + name) : Optional.empty();
    }
}
