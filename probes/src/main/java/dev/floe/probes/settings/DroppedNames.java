package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Variables and components that a release dropped or renamed, with what replaces them. */
final class DroppedNames {
    private static final String MAPPING = "PRTE_MCA_rmaps_default_mapping_policy";
    private static final String BINDING = "PRTE_MCA_hwloc_default_binding_policy";

    /**
     * @param name a pattern of environment names
     * @param successor a variable, perhaps with a value. {@code $1} stands for the pattern's group.
     * @param option the option of {@code mpirun} that does the same, or empty
     * @param isVital whether a job that relies on it fails, or is placed differently
     */
    record Dropped(Pattern name, String since, String successor, String option, boolean isVital) {
        boolean matches(String environmentName) {
            return name.matcher(environmentName).matches();
        }

        String successorOf(String environmentName) {
            return name.matcher(environmentName).replaceFirst(successor);
        }
    }

    /** @param until the release that has it again, or empty */
    record Component(String framework, String name, String since, String until, String advice) {}

    static final List<Dropped> VARIABLES = List.of(
            vital("rmaps_base_oversubscribe", MAPPING + "=:oversubscribe", "--oversubscribe"),
            vital("rmaps_base_no_oversubscribe", MAPPING + "=:nooversubscribe", "--nooversubscribe"),
            vital("rmaps_base_no_schedule_local", MAPPING + "=:nolocal", "--nolocal"),
            vital("rmaps_base_mapping_policy", MAPPING, "--map-by"),
            vital("rmaps_base_by(node|core|slot)", MAPPING + "=$1", "--map-by"),
            vital("rmaps_base_cpus_per_(?:rank|proc)", MAPPING + "=:pe=N", "--map-by"),
            vital("rmaps_ppr_(?:n_pernode|pernode|n_persocket|pattern)", MAPPING + "=ppr:N:RESOURCE", "--map-by"),
            vital("rmaps_base_ranking_policy", "PRTE_MCA_rmaps_default_ranking_policy", "--rank-by"),
            vital("(?:orte_rankfile|rmaps_rank_file_path)", MAPPING + "=rankfile:file=FILE", "--rankfile"),
            vital("hwloc_base_binding_policy", BINDING, "--bind-to"),
            vital("hwloc_base_cpu_(?:set|list)", "PRTE_MCA_hwloc_default_cpu_list", "--cpu-set"),
            minor("OMPI_MCA_hwloc_base_report_bindings", "5", "", "--report-bindings"),
            minor("OMPI_MCA_rmaps_base_display_map", "5", "", "--display-map"),
            minor("OMPI_MCA_orte_tag_output", "5", "", "--tag-output"),
            minor("OMPI_MCA_orte_timestamp_output", "5", "", "--timestamp-output"),
            minor("OMPI_MCA_btl_(?:vader|sm)_single_copy_mechanism", "5", "OMPI_MCA_smsc", ""),
            minor("UCX_IB_RCACHE_(MAX_REGIONS|MAX_SIZE|MAX_UNRELEASED|MEM_PRIO|OVERHEAD)", "1.18", "UCX_RCACHE_$1", ""),
            minor("UCX_IB_REG_METHODS", "1.18", "UCX_RCACHE_ENABLE", ""),
            minor("MPIR_CVAR_OFI_USE_PROVIDER", "4", "FI_PROVIDER", ""));

    /** The mpirun of Open MPI 5.0.3 takes these from the environment and from files. That of 5.0.8 does not. */
    static final List<Dropped> NOT_PASSED_ON = List.of(
            minor(
                    "OMPI_MCA_plm_(?:rsh|ssh)_(agent|args|no_tree_spawn|num_concurrent)",
                    "5.0.8",
                    "PRTE_MCA_plm_ssh_$1",
                    ""),
            minor(
                    "OMPI_MCA_orte_(tmpdir_base|default_hostfile|keep_fqdn_hostnames|launch_agent)",
                    "5.0.8",
                    "PRTE_MCA_prte_$1",
                    ""),
            minor("OMPI_MCA_oob_tcp_(if_include|if_exclude)", "5.0.8", "PRTE_MCA_prte_$1", ""),
            minor(
                    "OMPI_MCA_(rmaps_default_(?:mapping|ranking)_policy|hwloc_default_binding_policy)",
                    "5.0.8",
                    "PRTE_MCA_$1",
                    ""));

    static final List<Component> COMPONENTS = List.of(
            new Component("btl", "sm", "3", "5", "Its name there is vader."),
            new Component("btl", "openib", "5", "", "InfiniBand and RoCE go through UCX: use pml=ucx."),
            new Component("osc", "pt2pt", "5", "", "Use rdma or ucx."),
            new Component("pml", "yalla", "5", "", "Use ucx."),
            new Component("mtl", "mxm", "4", "", "Use pml=ucx."),
            new Component("mtl", "psm", "5", "", "Use psm2 or ofi."),
            new Component("coll", "fca", "5", "", "Use ucc or hcoll."),
            new Component("io", "romio314", "4", "", "Use romio321 with Open MPI 4, and romio341 with 5."),
            new Component("io", "romio321", "5", "", "Use romio341."),
            new Component("fcoll", "two_phase", "5", "", "Use vulcan."),
            new Component("spml", "ikrit", "5", "", "Use ucx."),
            new Component("plm", "rsh", "5", "", "Its name is now ssh."));

    private DroppedNames() {}

    private static Dropped vital(String name, String successor, String option) {
        return new Dropped(Pattern.compile("OMPI_MCA_" + name), "5", successor, option, true);
    }

    private static Dropped minor(String name, String since, String successor, String option) {
        return new Dropped(Pattern.compile(name), since, successor, option, false);
    }

    static boolean has(String environmentName) {
        return Stream.concat(VARIABLES.stream(), NOT_PASSED_ON.stream()).anyMatch(row -> row.matches(environmentName));
    }

    static Optional<String> successor(String environmentName) {
        return Stream.concat(VARIABLES.stream(), NOT_PASSED_ON.stream())
                .filter(row -> row.matches(environmentName) && !row.successor().isEmpty())
                .findFirst()
                .map(row -> row.successorOf(environmentName));
    }

    static List<Finding> variables(EffectiveSettings settings) {
        List<Finding> findings = new ArrayList<>();
        for (Assignment set : settings.winners().toList()) {
            // Cray's MPI still reads MPICH_OFI_USE_PROVIDER.
            if (set.layer() == Layer.SYSTEM_FILE || set.name().startsWith("MPICH_")) continue;
            Stream.concat(
                            VARIABLES.stream(),
                            set.layer() == Layer.COMMAND_LINE ? Stream.empty() : NOT_PASSED_ON.stream())
                    .filter(row -> row.matches(set.environmentName()))
                    .forEach(row -> check(settings, set, row).ifPresent(findings::add));
        }
        return findings;
    }

    private static Optional<Finding> check(EffectiveSettings settings, Assignment old, Dropped row) {
        Release release = settings.release(old.product());
        if (!release.isAtLeast(row.since())) return Optional.empty();
        String successor = row.successorOf(old.environmentName());
        if (isReplaced(settings, successor, row.option())) return Optional.empty();
        List<String> cures = new ArrayList<>();
        if (!successor.isEmpty()) cures.add("set " + successor);
        if (!row.option().isEmpty()) cures.add("give mpirun " + row.option());
        String message = old.product().title() + " " + release.text() + " ignores it. In its place, "
                + String.join(" or ", cures) + ".";
        // Turning off what is off by default loses nothing, and under srun no mpirun would read it in any release.
        boolean isHarmless = String.valueOf(old.value()).matches("0|false|no")
                || (OmpiNames.owner(old.name()) == Product.PRRTE
                        && settings.launch.shape().hasOption("(\\S*/)?srun "));
        if (isHarmless) return Optional.of(old.note(Check.DEPRECATED, message));
        return Optional.of(row.isVital() ? old.error(Check.DROPPED, message) : old.warning(Check.DEPRECATED, message));
    }

    /** A script that serves several releases sets both the old name and the new one. */
    private static boolean isReplaced(EffectiveSettings settings, String successor, String option) {
        JobShape shape = settings.launch.shape();
        if (!option.isEmpty() && shape.hasOption("-?" + option.substring(1) + "|\\S*:(?i)" + option.substring(2)))
            return true;
        if (successor.isEmpty()) return false;
        String variable = successor.split("=", 2)[0];
        return settings.get(variable).isPresent()
                || settings.get(variable.replace("PRTE_MCA_", "OMPI_MCA_"))
                        .filter(set -> set.layer() == Layer.COMMAND_LINE)
                        .isPresent();
    }

    static List<Finding> components(EffectiveSettings settings) {
        List<Finding> findings = new ArrayList<>();
        for (Component row : COMPONENTS) {
            String variable = "OMPI_MCA_" + row.framework();
            if (!settings.listIs(variable, list -> list.asksFor(row.name()))) continue;
            Release release = settings.release(Product.OMPI);
            if (!release.isAtLeast(row.since()) || (!row.until().isEmpty() && release.isAtLeast(row.until()))) continue;
            Assignment list = settings.require(variable);
            boolean isRead = OmpiNames.owner(row.framework()) == Product.OMPI || list.layer() == Layer.COMMAND_LINE;
            // Only some PMLs open the frameworks below them.
            boolean isOpened = !row.framework().equals("mtl") || settings.allows("OMPI_MCA_pml", "cm");
            if (!isRead || !isOpened) continue;
            findings.add(list.error(
                    Check.DROPPED,
                    "Open MPI " + release.text() + " has no " + row.framework() + " component '" + row.name()
                            + "', and stops when a list asks for it. " + row.advice()));
        }
        return findings;
    }
}
