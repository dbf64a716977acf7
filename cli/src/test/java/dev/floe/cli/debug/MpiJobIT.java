package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.os.Platform;
import dev.floe.engine.text.Shell;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiJobIT {
    @TempDir
    Path folder;

    private Scene scene;

    @BeforeEach
    void needsGdb() {
        Needs.program("gdb");
        scene = new Scene(folder);
    }

    private Child start(String mpi, int ranks, String source, Map<String, String> environment) throws IOException {
        Path program = CSource.compileAgainst(Needs.library(mpi), source, folder, "-lmpi");
        return MpiJob.start(scene, MpiJob.launcher(mpi), ranks, environment, program);
    }

    private static String pid(Child child) {
        return Long.toString(child.pid());
    }

    /** A rank says that it waits just before it does, so the first answer may come too early. */
    private String onceItHolds(String text, int times, String... command) {
        String[] out = {""};
        Await.until(() -> "no " + text + " in " + out[0], () -> {
            out[0] = scene.tool(command).out();
            return out[0].lines().filter(line -> line.contains(text)).count() == times;
        });
        return out[0];
    }

    @Test
    void saysWhereTheRanksHangAndWhatItCannotKnow() throws IOException {
        String snapshot = folder.resolve("job.snapshot").toString();
        try (Child job = start("ompi", 3, "stuck_mpi", Map.of())) {
            assertThat(scene.phases()).containsExactly("running", "running", "running");
            assertThat(scene.tool("top", "--once").out())
                    .contains("not watched")
                    .doesNotContain("healthy");
            assertThat(onceItHolds("possible-deadlock", 1, "why", pid(job)))
                    .containsSubsequence(
                            "(3 ranks): waiting",
                            "possible-deadlock",
                            "no proof",
                            "ranks 0,2 are in MPI_Barrier at stuck_mpi.c:11",
                            "rank 1 is in MPI_Recv at stuck_mpi.c:10",
                            "no peer, tag or communicator",
                            "floe watch");
            assertThat(scene.attach("print rank + 40\n", pid(job)).out()).contains("$1 = 40");
            assertThat(scene.tool("snapshot", "-o", snapshot).status()).isZero();

            for (String command : List.of("attach", "kill", "explain", "record -o none", "set name value")) {
                Child.Result refused = scene.tool(command.split(" "));
                assertThat(refused.status()).as(command).isEqualTo(2);
                assertThat(refused.err()).hasLineCount(1).contains("-" + pid(job));
            }
            assertThat(scene.tool("kill", pid(job)).out()).contains("killed ranks 0-2");
        }
        assertThat(Cli.json(Cli.call("why", "--json", snapshot)).findValuesAsText("site"))
                .containsExactly("stuck_mpi.c:11", "stuck_mpi.c:10", "stuck_mpi.c:11");
        assertThat(Cli.call("stacks", snapshot).out())
                .containsSubsequence("ranks 0-2", "ranks 0,2", "MPI_Barrier\n", "rank 1", "MPI_Recv\n");
    }

    @Test
    void aWatchedJobIsListedOnceAndShowsNothingOfTheMonitor() throws IOException {
        Path program = CSource.compileAgainst(Needs.library("ompi"), "stuck_mpi", folder, "-lmpi");
        List<String> watch = new ArrayList<>(Child.java(Main.class, "watch"));
        watch.addAll(MpiJob.launcher("ompi"));
        try (Child job = MpiJob.start(scene, watch, 2, Map.of(), program)) {
            assertThat(Cli.json(scene.tool("ps", "--json")).findValuesAsText("watched"))
                    .containsExactly("true", "true");
            assertThat(onceItHolds("MPI_", 2, "stacks", pid(job)))
                    .contains("main (stuck_mpi.c:10)\n       MPI_Recv\n")
                    .doesNotContain("monitor");
            assertThat(scene.tool("stacks", "--all", pid(job) + ":1").out())
                    .contains("[libfloe-monitor.so]")
                    .doesNotContain("thread \"floe-monitor");
            assertThat(scene.tool("kill", pid(job)).out()).contains("killed ranks 0-1");
        }
    }

    @Test
    void aRankOutsideMpiIsNeitherADeadlockNorAFreeze() throws IOException {
        try (Child job = start("mpich", 2, "slow_mpi", Map.of())) {
            onceItHolds("rank 1 is outside MPI at slow_mpi.c:5", 1, "why", pid(job));
            assertThat(onceItHolds("rank 0 is in MPI_Barrier", 1, "why", pid(job)))
                    .contains(": waiting", "rank 1 is outside MPI at slow_mpi.c:5", "the others likely wait")
                    .doesNotContain("possible-deadlock");
            assertThat(scene.phases()).containsExactly("running", "running");

            Child.Result withoutGdb = Cli.run(Map.of("PATH", folder.toString()), "why", pid(job));
            assertThat(withoutGdb.status()).isEqualTo(2);
            assertThat(withoutGdb.out()).contains("need gdb").doesNotContain("healthy");
        }
    }

    @ParameterizedTest
    @CsvSource({"mpif90.openmpi, mpirun.openmpi", "mpif90.mpich, mpiexec.mpich"})
    void trimsTheFramesOfEveryFortranBinding(String compiler, String mpi) throws IOException {
        Path program = CSource.compileWith(compiler, "stuck_bindings.f90", folder);
        try (Child job = MpiJob.start(scene, MpiJob.launcher(mpi), 3, Map.of(), program)) {
            assertThat(onceItHolds("MPI_Recv", 3, "stacks", pid(job)).replaceAll("\\n[ |]*", " > "))
                    .contains("f90:5) > MPI_Recv >", "f90:11) > MPI_Recv >", "f90:23) > MPI_Recv >")
                    .doesNotContain("mpi_recv", "libmpi");
        }
    }

    // The system's Python has no debug information.
    @ParameterizedTest
    @CsvSource({"mpirun.openmpi, /usr/bin/python3", "ompi,", "mpich,"})
    void showsPythonsFrames(String mpi, Path system) throws IOException {
        Path python = system != null ? system : Needs.library(mpi).resolve("bin/python");
        Needs.that(
                Files.exists(python)
                        && Child.run(Map.of(), List.of(python.toString(), "-c", "import mpi4py"))
                                        .status()
                                == 0,
                python + " with mpi4py");
        try (Child job =
                MpiJob.start(scene, MpiJob.launcher(mpi), 2, Map.of(), python, CSource.copy("stuck.py", folder))) {
            assertThat(onceItHolds("MPI_", 2, "stacks", pid(job)))
                    .containsSubsequence(
                            "<module> (stuck.py:11)",
                            "exchange (stuck.py:8)",
                            "MPI_Barrier\n",
                            "exchange (stuck.py:7)",
                            "MPI_Mprobe\n")
                    .doesNotContain("PyEval");
        }
    }

    @Test
    void worksWithTheCommandsOfGdb82AndNeverSucceedsInSilence() throws IOException {
        try (Child job = start("ompi", 2, "stuck_mpi", Map.of())) {
            onceItHolds("MPI_Recv", 1, "stacks", pid(job));
            script("gdb", """
                    for word; do
                        shift
                        case $word in
                        pipe* | *frame-info*) word=unknown-command ;;
                        'thread apply all -'*) word='thread apply all unknown-command' ;;
                        esac
                        set -- "$@" "$word"
                    done
                    exec REAL_GDB "$@"
                    """.replace("REAL_GDB", Needs.program("gdb").toString()));
            assertThat(withStandIns("stacks", pid(job)).out()).contains("main (stuck_mpi.c:10)", "MPI_Recv");

            script("gdb", "echo 'Thread 1 (process 1):'");
            Child.Result silent = withStandIns("stacks", pid(job));
            assertThat(silent.status()).isEqualTo(1);
            assertThat(silent.out()).contains("gdb read no stack");
        }
    }

    @Test
    void aSlurmJobOrItsSrunFindsTheHosts() throws IOException {
        // Higher than any pid.
        Map<String, String> step = Map.of("SLURM_JOB_ID", "5000002", "SLURM_STEP_ID", "3");
        Path sleep = Files.copy(Needs.program("sleep"), folder.resolve("srun"));
        try (Child job = start("mpich", 2, "stuck_mpi", step);
                Child srun = Child.start(Map.of(), List.of(sleep.toString(), "100"))) {
            script("squeue", """
                    case "$*" in
                    *'--jobs=5000001_7 --format=%A|%i|%T|%N' | *--jobs=5000002*) echo '5000002|5000001_7|RUNNING|node[08-09]' ;;
                    *--jobs=5000003*) echo '5000003|5000003|PENDING|' ;;
                    *) echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1 ;;
                    esac
                    """);
            script(
                    "scontrol",
                    "echo StepId=5000001_7.3 UserId=0 State=RUNNING 'NodeList=node[08-09]' Dist=Block SrunHost:Pid="
                            + Platform.hostName() + ":" + srun.pid());
            // Both hosts are this one.
            script(
                    "ssh",
                    "while [ \"${1#-o}\" != \"$1\" ]; do shift; done; echo \"$1\" >>" + folder.resolve("logins")
                            + "; shift 2; exec " + Shell.join(Child.java(Main.class)) + " \"$@\"");

            JsonNode ranks = Cli.json(withStandIns("ps", "--json", pid(srun)));
            assertThat(ranks.findValuesAsText("job")).containsExactly("mpiexec-" + pid(job), "mpiexec-" + pid(job));
            assertThat(Files.readAllLines(folder.resolve("logins"))).containsExactlyInAnyOrder("node08", "node09");
            assertThat(withStandIns("ps", "5000001_7.3:1").out())
                    .hasLineCount(2)
                    .contains("node09");
            assertThat(scene.tool("ps", "5000002").out()).hasLineCount(3);
            assertThat(withStandIns("why", pid(job), "--hosts", "node08").out())
                    .contains("rank 1 is in MPI_Recv at stuck_mpi.c:10");
            assertThat(withStandIns("ps", "5000003").err()).contains("is PENDING");
            assertThat(withStandIns("ps", "5000004").err()).contains("found no Floe process 5000004");
        }
    }

    private void script(String name, String text) throws IOException {
        Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
        Files.writeString(file, "#!/bin/sh\n" + text + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Child.Result withStandIns(String... arguments) {
        Map<String, String> environment = new HashMap<>(scene.environment());
        environment.put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        return Cli.run(environment, arguments);
    }
}
