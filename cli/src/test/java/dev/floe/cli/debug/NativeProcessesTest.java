package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.probes.library.NativeProcesses;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeProcessesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsGdb() {
        Needs.program("gdb");
    }

    @Test
    void marksTheProcessThatUcxFrozeAndLandsOnItsFaultingFrame() throws IOException {
        Path program = CSource.compileAgainst(Needs.library("ucx"), "frozen_ucx", folder, "-lucp");
        try (Child frozen = Child.start(Map.of("UCX_HANDLE_ERRORS", "freeze"), List.of(program.toString()))) {
            frozen.awaitOutput("frozen");
            String pid = Long.toString(frozen.pid());

            assertThat(Cli.call("stacks", pid).out())
                    .containsSubsequence("main (frozen_ucx.c:", "scribble (frozen_ucx.c:3)\n  ^ fault in", "UCX froze")
                    .doesNotContain("ucs_");

            try (Child gdb = Cli.start(Map.of(), "attach", pid)) {
                gdb.type("print value\n");
                gdb.awaitOutput("$1 = 42");
                assertThat(Cli.call("stacks", pid).out()).contains("traces it already");
                assertThat(gdb.finish().status()).isZero();
            }

            Child.Result withoutGdb = Cli.run(Map.of("PATH", folder.toString()), "attach", pid);
            assertThat(withoutGdb.status()).isEqualTo(2);
            assertThat(withoutGdb.err()).contains("need gdb", "apt install gdb");
        }
    }

    @Test
    void mergesTheRanksOfAHangingMpiJob() throws IOException {
        Path prefix = Needs.library("ompi");
        Path program = CSource.compileAgainst(prefix, "stuck_mpi", folder, "-lmpi");
        String options = "--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,sm -n 3";
        List<String> command =
                List.of("sh", "-c", "exec \"$0\" " + options + " \"$1\"", prefix + "/bin/mpirun", program.toString());
        try (Child job = Child.start(
                Map.of("TMPDIR", folder.toString(), "OMPI_MCA_btl_sm_backing_directory", folder.toString()), command)) {
            for (int rank = 0; rank < 3; rank++) job.awaitOutput("rank " + rank + " waits");
            String name = job.process()
                    .descendants()
                    .flatMap(rank -> NativeProcesses.of(rank.pid()).stream())
                    .findFirst()
                    .orElseThrow()
                    .job();

            assertThat(Cli.call("stacks", name).out())
                    .containsSubsequence("ranks 0-2", "ranks 0,2", "MPI_Barrier\n", "rank 1", "MPI_Recv\n");
        }
    }
}
