package dev.floe.engine.bootstrap;

import dev.floe.engine.os.Log;
import dev.floe.engine.spi.UnavailableException;
import java.util.List;

/** No launcher: the process is rank 0 of 1. */
final class Alone implements Launcher {
    private static final List<String> SIZE_VARIABLES =
            List.of("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");

    private final Placement placement = new Placement(0, 1, JobIdentity.newId(), true);

    /** Refuses when a launcher has evidently started several ranks, each of which would believe itself the only one. */
    static Launcher connect(Environment environment) throws UnavailableException {
        if (BootstrapVariables.demands("single")) return new Alone();
        if (environment.has(JobFolder.FOLDER_VARIABLE)) {
            if (LocalLauncher.startedThisProcess(environment)) throw refusal("floe run started this process");
            return new Alone();
        }
        for (String size : SIZE_VARIABLES) {
            if (environment.number(size, 1) <= 1) continue;
            if (!Ancestors.inheritedFromJvm(environment, size)) {
                throw refusal(size + " says that this is one of several ranks");
            }
            Log.warnOnce(
                    "bootstrap",
                    "running alone, since the launcher's rank is the JVM that started this one. If that JVM is only a wrapper, set FLOE_MCA_bootstrap to pmix or pmi");
        }
        return new Alone();
    }

    private static UnavailableException refusal(String evidence) {
        return new UnavailableException(evidence + ". Under Slurm, use srun --mpi=pmi2 or --mpi=pmix. To run each"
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
