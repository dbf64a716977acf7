package dev.floe.cli.debug;

import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts MPI programs whose ranks say "rank N waits" just before they hang. */
final class MpiJob {
    private static final String OPEN_MPI = " --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,";

    private MpiJob() {}

    /** Takes the name of a test library, or that of one of the system's launchers. */
    static List<String> launcher(String mpi) {
        String line = switch (mpi) {
            case "ompi" -> Needs.library(mpi) + "/bin/mpirun" + OPEN_MPI + "sm";
            case "mpich" -> Needs.library(mpi) + "/bin/mpiexec";
            case "mpirun.openmpi" -> Needs.program(mpi) + OPEN_MPI + "vader";
            default -> Needs.program(mpi).toString();
        };
        return List.of(line.split(" "));
    }

    static Child start(Scene scene, List<String> launcher, int ranks, Map<String, String> more, Path... program) {
        // Hung ranks spin.
        List<String> command = new ArrayList<>(List.of("nice"));
        command.addAll(launcher);
        command.addAll(List.of("-n", Integer.toString(ranks)));
        for (Path word : program) command.add(word.toString());
        Map<String, String> environment = new HashMap<>(scene.environment());
        for (String name :
                List.of("TMPDIR", "OMPI_MCA_btl_sm_backing_directory", "OMPI_MCA_btl_vader_backing_directory"))
            environment.put(name, scene.folder().toString());
        environment.putAll(Map.of("UCX_NET_DEVICES", "lo", "FI_TCP_IFACE", "lo"));
        environment.putAll(more);
        Child job = Child.start(environment, command);
        try {
            for (int rank = 0; rank < ranks; rank++) job.awaitOutput("rank " + rank + " waits");
            return job;
        } catch (RuntimeException | AssertionError e) {
            job.close();
            throw e;
        }
    }
}
