package dev.floe.probes.settings;

import dev.floe.engine.variable.Names;
import java.util.List;

/** Variables that a library lists as any text, though it knows only a few words. It finds out too late to be asked. */
final class NamedValues {
    /** @param variable a pattern of environment names */
    record Row(String variable, String values) {}

    static final List<Row> ROWS = List.of(
            new Row("MPIR_CVAR_CH4_NETMOD", "ofi ucx stubnm"),
            new Row("MPIR_CVAR_NEMESIS_NETMOD", "tcp ofi mxm ib gni portals4 llc none"),
            new Row("MPIR_CVAR_CH4_SHM", "posix stubshm"),
            new Row("MPIR_CVAR_CH4_SHM_POSIX_EAGER", "iqueue quicq fbox stub"),
            new Row("MPIR_CVAR_CH4_MT_MODEL", "direct lockless handoff trylock"),
            new Row(
                    "MPIR_CVAR_DEFAULT_THREAD_LEVEL",
                    "MPI_THREAD_SINGLE MPI_THREAD_FUNNELED MPI_THREAD_SERIALIZED MPI_THREAD_MULTIPLE"),
            new Row(
                    "MPIR_CVAR_I?(BCAST|REDUCE|ALLREDUCE)(_INTRANODE)?_TREE_TYPE(_LARGE)?",
                    "kary knomial_1 knomial_2 topology_aware topology_aware_k topology_wave"),
            new Row("FI_MR_CACHE_MONITOR", "memhooks userfaultfd uffd kdreg2 import disabled"),
            new Row("FI_CXI_RX_MATCH_MODE", "hardware software hybrid"));

    private NamedValues() {}

    static List<Finding> check(Assignment assignment) {
        String value = assignment.value();
        if (value == null || value.isEmpty()) return List.of();
        for (Row row : ROWS) {
            if (!assignment.environmentName().matches(row.variable())) continue;
            List<String> known = List.of(row.values().split(" "));
            if (known.stream().anyMatch(value::equalsIgnoreCase)) break;
            String message = assignment.product().title() + " knows no '" + value + "' here."
                    + Names.suggestion(value, known) + " Its builds take " + String.join(", ", known) + ".";
            return List.of(assignment.error(Check.INVALID_VALUE, message));
        }
        return List.of();
    }
}
