package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Settings that a library refuses to take together. */
final class Conflicts {
    record Pair(String first, String second, String outcome) {}

    static final List<Pair> PAIRS = List.of(
            lists("OMPI_MCA_btl_tcp_if", "Open MPI drops the tcp component"),
            lists("OMPI_MCA_btl_openib_if", "Open MPI drops the openib component"),
            lists("OMPI_MCA_btl_usnic_if", "Open MPI drops the usnic component"),
            lists("OMPI_MCA_mtl_ofi_provider", "Open MPI drops the ofi component"),
            lists("OMPI_MCA_oob_tcp_if", "mpirun stops"),
            lists("PRTE_MCA_prte_if", "mpirun stops"),
            lists("PMIX_MCA_ptl_base_if", "PMIx fails to start"),
            new Pair("MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE", "MPIR_CVAR_CH3_INTERFACE_HOSTNAME", "MPI_Init fails"));

    private Conflicts() {}

    private static Pair lists(String stem, String outcome) {
        return new Pair(stem + "_include", stem + "_exclude", outcome);
    }

    static List<Finding> exclusivePairs(EffectiveSettings settings) {
        List<Finding> findings = new ArrayList<>();
        for (Pair pair : PAIRS) {
            Assignment first = nonEmpty(settings, pair.first());
            Assignment second = nonEmpty(settings, pair.second());
            if (first == null || second == null) continue;
            // The finding goes to the one that the user is more likely to have written.
            boolean secondIsNearer = second.layer().compareTo(first.layer()) >= 0;
            findings.add((secondIsNearer ? second : first)
                    .error(
                            Check.EXCLUSIVE,
                            "It cannot be used together with " + (secondIsNearer ? first : second).cited() + ": "
                                    + pair.outcome() + ". Keep one of the two."));
        }
        return findings;
    }

    private static @Nullable Assignment nonEmpty(EffectiveSettings settings, String variable) {
        return settings.get(variable)
                .filter(set -> set.value() != null && !set.value().isEmpty())
                .orElse(null);
    }

    static List<Finding> repeatedOption(EffectiveSettings settings) {
        Map<String, Assignment> firsts = new HashMap<>();
        List<Finding> findings = new ArrayList<>();
        for (Assignment option : settings.launch.settings()) {
            if (option.layer() != Layer.COMMAND_LINE
                    || option.product() != Product.OMPI
                    || settings.launch.uncertain().contains(option)) continue;
            Assignment first = firsts.putIfAbsent(option.name(), option);
            if (first != null && (settings.release(Product.OMPI).isBefore("5") || conflict(first, option))) {
                findings.add(option.error(
                        Check.REPEATED_OPTION,
                        "The command already has " + first.cited()
                                + ". The later one does not win: mpirun refuses to start. Give it once."));
            }
        }
        return findings;
    }

    /** Open MPI 5 compares only the values of its own variables, and joins lists of variables to export. */
    private static boolean conflict(Assignment first, Assignment second) {
        return first.value() != null
                && second.value() != null
                && !first.value().equals(second.value())
                && OmpiNames.owner(first.name()) == Product.OMPI
                && !first.name().equals("mca_base_env_list");
    }

    static List<Finding> twoWaysToExport(EffectiveSettings settings) {
        Assignment list = nonEmpty(settings, "OMPI_MCA_mca_base_env_list");
        if (list == null
                || !settings.launch.shape().hasOption("-x ")
                || !settings.release(Product.OMPI).isBefore("5")) return List.of();
        return List.of(list.error(
                Check.EXCLUSIVE, "Before Open MPI 5, mpirun refuses it together with -x. Use one of the two."));
    }
}
