package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.text.Shell;
import dev.floe.testing.Child;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The diagnosis with which {@code floe watch} ends a failed job. */
class WatchedEndingsIT {
    @TempDir
    Path folder;

    private Child.Result run(List<String> command) {
        try (Watched job = Watched.start(folder, command)) {
            return job.child.finish();
        }
    }

    @ParameterizedTest
    @EnumSource
    void namesTheRankThatLeftAndItsLastCall(Mpi mpi) {
        Child.Result result = run(mpi.launch(2, mpi.compile("endings.c"), "exit"));
        assertThat(result.err())
                .containsOnlyOnce("floe watch: A rank exited without finalizing.")
                .contains(
                        "exited with status 3",
                        "MPI_Barrier at " + Mpi.line("endings.c", "meets"),
                        "first    rank 1 on ");
        assertThat(result.status()).isNotZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void diagnosesALaunchInAScriptBeforeTheScriptGoesOn(Mpi mpi) {
        String launch = Shell.join(mpi.launch(2, mpi.compile("endings.c"), "kill"));
        Child.Result result = run(List.of("--mpicc", mpi.tool("mpicc"), "sh", "-c", launch + "; echo then $? >&2"));
        assertThat(result.err())
                .containsPattern("(?s)floe watch: [^\n]* process was killed with SIGKILL.*\nthen (9|137)\n$");
        assertThat(result.status()).isZero();
    }
}
