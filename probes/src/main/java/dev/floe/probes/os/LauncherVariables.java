package dev.floe.probes.os;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** What launchers tell a rank in its environment. */
public final class LauncherVariables {
    // The innermost launcher comes first: mpirun inside a Slurm job passes on Slurm's numbers unchanged.
    private static final List<String> RANK_NAMES =
            List.of("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PMI_ID", "MV2_COMM_WORLD_RANK", "SLURM_PROCID");
    private static final List<String> SIZE_NAMES =
            List.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");

    private LauncherVariables() {}

    public static OptionalInt rank(Map<String, String> environment) {
        return firstNumber(environment, RANK_NAMES);
    }

    public static OptionalInt size(Map<String, String> environment) {
        return firstNumber(environment, SIZE_NAMES);
    }

    private static OptionalInt firstNumber(Map<String, String> environment, List<String> names) {
        return names.stream()
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> value.matches("[0-9]{1,6}"))
                .mapToInt(Integer::parseInt)
                .findFirst();
    }
}
