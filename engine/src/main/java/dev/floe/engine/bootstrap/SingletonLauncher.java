package dev.floe.engine.bootstrap;

import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.JobIdentity;
import dev.floe.engine.text.Log;
import java.util.List;
import java.util.Map;

/** No launcher: the process is rank 0 of 1. */
final class SingletonLauncher implements Launcher {
    // Each is above its number only in a job of several ranks. PALS does not state the job's size.
    private static final List<Map.Entry<String, Integer>> SIGNS_OF_OTHER_RANKS = List.of(
            Map.entry("PMI_SIZE", 1),
            Map.entry("OMPI_COMM_WORLD_SIZE", 1),
            Map.entry("SLURM_STEP_NUM_TASKS", 1),
            Map.entry("FLUX_JOB_SIZE", 1),
            Map.entry("PALS_LOCAL_SIZE", 1),
            Map.entry("PALS_RANKID", 0));

    private final Placement placement = new Placement(0, 1, JobIdentity.newId(), true);

    /** Refuses when a launcher has evidently started several ranks, each of which would believe itself the only one. */
    static Launcher connect(Environment environment) throws UnavailableException {
        if (BootstrapVariables.demands("single")) return new SingletonLauncher();
        if (environment.has(JobFolder.FOLDER_VARIABLE)) {
            if (LocalLauncher.startedThisProcess(environment)) throw refusal("floe run started this process");
            return new SingletonLauncher();
        }
        for (Map.Entry<String, Integer> sign : SIGNS_OF_OTHER_RANKS) {
            String size = sign.getKey();
            if (environment.number(size, 0) <= sign.getValue()) continue;
            if (!Ancestors.inheritedFromJvm(environment, size)) {
                throw refusal(size + " says that this is one of several ranks");
            }
            Log.warnOnce(
                    "bootstrap",
                    "running alone, since the launcher's rank is the JVM that started this one. If that JVM is only a wrapper, set FLOE_MCA_bootstrap to pmix or pmi");
        }
        return new SingletonLauncher();
    }

    private static UnavailableException refusal(String evidence) {
        return new UnavailableException(
                evidence + ". Under Slurm, use srun --mpi=pmi2 or --mpi=pmix; under Flux, flux run -o pmi=simple;"
                        + " under PALS, mpiexec --pmi=pmix. To run each"
                        + " process as a job of its own, set FLOE_MCA_bootstrap=single");
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public byte[][] exchange(int round, byte[] mine) {
        return new byte[][] {mine};
    }

    @Override
    public void setJoined(boolean joined) {}
}
