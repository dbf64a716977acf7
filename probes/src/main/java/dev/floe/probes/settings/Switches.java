package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Settings that have no effect until another one turns them on. */
final class Switches {
    /**
     * @param dependents a pattern of environment names
     * @param on a value that turns the switch on. Any other true value does too, unless {@code isExact}.
     */
    record Switch(Pattern dependents, String variable, String on, boolean isExact) {
        Switch(String dependents, String variable, String on) {
            this(dependents, variable, on, false);
        }

        Switch(String dependents, String variable, String on, boolean isExact) {
            this(Pattern.compile(dependents), variable, on, isExact);
        }

        boolean isOn(String value) {
            return isExact ? value.equalsIgnoreCase(on) : !EffectiveSettings.isOff(value);
        }
    }

    static final List<Switch> ROWS = List.of(
            new Switch(
                    "OMPI_MCA_coll_tuned_(\\w+_algorithm|dynamic_rules_filename)",
                    "OMPI_MCA_coll_tuned_use_dynamic_rules",
                    "1"),
            new Switch("OMPI_MCA_coll_han_dynamic_rules_filename", "OMPI_MCA_coll_han_use_dynamic_file_rules", "1"),
            new Switch("OMPI_MCA_coll_ucc_(priority|cls|cts)", "OMPI_MCA_coll_ucc_enable", "1"),
            new Switch("OMPI_MCA_pml_monitoring_(enable_output|filename)", "OMPI_MCA_pml_monitoring_enable", "1"),
            new Switch("OMPI_MCA_mpi_show_mca_params_file", "OMPI_MCA_mpi_show_mca_params", "all"),
            new Switch("UCX_PROFILE_FILE", "UCX_PROFILE_MODE", "log"),
            new Switch("UCX_STATS_(TRIGGER|FILTER|FORMAT)", "UCX_STATS_DEST", "stdout"),
            new Switch("UCX_PROTO_INFO", "UCX_PROTO_ENABLE", "y"),
            new Switch("MPIR_CVAR_PROGRESS_THREAD_AFFINITY", "MPIR_CVAR_ASYNC_PROGRESS", "1"),
            new Switch("MPIR_CVAR_OFI_NIC_MAPPING", "MPICH_OFI_NIC_POLICY", "USER", true),
            new Switch("MPIR_CVAR_RANK_REORDER_FILE", "MPICH_RANK_REORDER_METHOD", "3", true),
            new Switch("FI_PERF_CNTR", "FI_HOOK", "ofi_hook_perf"));

    private Switches() {}

    static List<Finding> check(EffectiveSettings settings) {
        return settings.winners()
                .filter(set -> set.value() != null
                        && !EffectiveSettings.isOff(set.value())
                        && set.layer() != Layer.SYSTEM_FILE)
                .flatMap(set -> ROWS.stream()
                        .filter(row ->
                                row.dependents().matcher(set.environmentName()).matches())
                        .flatMap(row -> check(settings, set, row).stream()))
                .toList();
    }

    private static Optional<Finding> check(EffectiveSettings settings, Assignment dependent, Switch row) {
        Optional<Assignment> set = settings.get(row.variable());
        Optional<String> value = settings.value(row.variable());
        // UCX's new protocols are on by default since 1.16, so only an installed UCX can tell.
        boolean mayBeOn =
                value.map(row::isOn).orElse(set.isPresent() || row.variable().equals("UCX_PROTO_ENABLE"));
        if (mayBeOn) return Optional.empty();
        String name = dependent.prefix()
                + row.variable().substring(dependent.product().mcaPrefix().length());
        String message = "It has no effect without " + name + "=" + row.on()
                + set.map(off -> ", and the job has " + off.cited()).orElse("") + ".";
        // People keep a feature's settings while they turn it off for one run.
        boolean isToggled =
                set.isPresent() && row.variable().toLowerCase(Locale.ROOT).endsWith("_enable");
        return Optional.of(dependent.finding(
                isToggled ? Finding.Severity.NOTE : Finding.Severity.WARNING, Check.NEEDS_SWITCH, message));
    }
}
