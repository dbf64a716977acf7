package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.cli.interactive.Tmux;
import dev.floe.engine.text.Shell;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code floe watch} as a part of the user's command line, and the other tools on its jobs. */
class WatchCommandIT {
    private static final Mpi MPI = Mpi.MPICH_4;

    @TempDir
    Path folder;

    private static List<String> join(List<String> first, List<String> rest) {
        return Stream.concat(first.stream(), rest.stream()).toList();
    }

    private static List<String> hangs(Mpi mpi, int ranks, String way) {
        return mpi.launch(ranks, mpi.compile("hangs.c"), way);
    }

    private Child.Result run(Map<String, String> environment, List<String> arguments) {
        try (Watched job = Watched.start(folder, environment, arguments)) {
            return job.child.finish();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--name=solver", "--hang-timeout=1h"})
    void inputSignalsAndTheStatusPassThrough(String option) {
        try (Watched job = Watched.start(folder, join(List.of(option), hangs(MPI, 2, "echo")))) {
            job.child.type("a line\n");
            assertThat(job.child.finish()).isEqualTo(new Child.Result(0, "read a line\n", ""));
        }
        assertThat(run(Map.of(), join(List.of(option), hangs(MPI, 2, "exit_with_5")))
                        .status())
                .isEqualTo(5);
        String script = "trap 'echo got it' USR1; trap 'exit 7' TERM; echo ready; while sleep 0.05; do :; done";
        try (Watched job = Watched.start(folder, List.of(option, "--mpicc", MPI.tool("mpicc"), "sh", "-c", script))) {
            job.child.awaitOutput("ready");
            Child.signal(job.child.pid(), "USR1");
            job.child.awaitOutput("got it");
            Child.signal(job.child.pid(), "TERM");
            assertThat(job.child.finish().status()).isEqualTo(7);
        }
        Child.Result absent = run(Map.of(), List.of(option, "no-such-launcher", "--help"));
        assertThat(absent)
                .isEqualTo(new Child.Result(
                        127, "", "floe watch: cannot start no-such-launcher: No such file or directory\n"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH_4"})
    void theUsersOwnToolGetsItsCallsHoweverItIsLoaded(Mpi mpi) {
        String tool = mpi.compile("tool.c", "-shared", "-fPIC");
        List<String> preloaded = hangs(mpi, 2, "cycle");
        preloaded.addAll(
                1, mpi.isOpenMpi() ? List.of("-x", "LD_PRELOAD=" + tool) : List.of("-genv", "LD_PRELOAD", tool));
        List<String> linked = mpi.launch(2, mpi.compile("hangs.c", tool), "cycle");
        int run = 0;
        for (List<String> command : List.of(preloaded, linked, hangs(mpi, 2, "cycle"))) {
            Map<String, String> environment =
                    Map.of("FLOE_DIR", folder.resolve("run" + run).toString(), "LD_PRELOAD", ++run == 3 ? tool : "");
            try (Watched job = Watched.start(folder, environment, command)) {
                job.child.awaitOutput("the tool saw tag 7");
                job.awaitWhy("deadlock", Mpi.line("hangs.c", "cycle"));
            }
        }
    }

    private void assertRunsUnwatched(Child.Result result, String... cause) {
        assertThat(result.status()).as(result.err()).isEqualTo(5);
        // The job's own exit status may bring a diagnosis too.
        assertThat(result.err().lines().filter(line -> line.startsWith("floe") && !line.contains("The job failed")))
                .singleElement()
                .asString()
                .contains(cause)
                .contains("unwatched");
    }

    @Test
    void whereItCannotWorkItSaysSoOnceAndTheJobRuns() throws IOException {
        List<String> job = hangs(MPI, 2, "exit_with_5");
        Path bare = Files.createDirectory(folder.resolve("bare"));
        assertRunsUnwatched(run(Map.of("PATH", bare.toString()), job), "needs a C compiler", "Install one");
        assertRunsUnwatched(run(Map.of(), join(List.of("--mpicc", "true"), job)), "names no folder with the mpi.h");
        assertRunsUnwatched(
                run(Map.of(), join(List.of("--mpicc", Mpi.OPEN_MPI_4.tool("mpicc")), job)),
                "built for Open MPI",
                "--mpicc");
        assertRunsUnwatched(
                run(Map.of(), join(List.of("--mpicc", MPI.tool("mpicc")), hangs(Mpi.OPEN_MPI_4, 2, "exit_with_5"))),
                "built for MPICH");
        String whole = MPI.compile("hangs.c", "-l:libmpich.a", "-lm", "-lhwloc", "-lucp", "-lucs", "-Wl,--as-needed");
        assertRunsUnwatched(run(Map.of(), MPI.launch(2, whole, "exit_with_5")), "statically", "shared library");
    }

    @Test
    void aFullDiskOrMissingHeadersLeaveTheJobUnharmed() throws IOException {
        Needs.root();
        Path full = Files.createDirectory(folder.resolve("full"));
        Path headers = Path.of(
                "/usr/include", System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu", "mpich");
        List<String> job = join(Child.java(Main.class, "watch"), hangs(MPI, 2, "exit_with_5"));
        Map<Map<String, String>, String> causes = Map.of(
                Map.of("COVERED", full.toString(), "FLOE_DIR", full + "/state"),
                        "No space left on device). Free some space, or set FLOE_DIR",
                Map.of("COVERED", full.toString(), "XDG_CACHE_HOME", full.toString()),
                        "Free some space, or set XDG_CACHE_HOME",
                Map.of("COVERED", headers.toString()), "Install libmpich-dev");
        causes.forEach((environment, cause) -> {
            List<String> covered = List.of(
                    "unshare",
                    "--mount",
                    "sh",
                    "-ec",
                    "mount -t tmpfs -o size=16k none \"$COVERED\"; exec \"$@\"",
                    "sh");
            try (Watched watched = Watched.plain(folder, environment, join(covered, job))) {
                assertRunsUnwatched(watched.child.finish(), cause);
            }
        });
    }

    @Test
    void firstUsesAtOnceShareOneBuildEvenUnderAPathWithASpace() throws IOException {
        Path cache = folder.resolve("my cache");
        Map<String, String> environment = Map.of("XDG_CACHE_HOME", cache.toString());
        try (Watched first =
                        Watched.start(folder, environment, join(List.of("--name", "first"), hangs(MPI, 1, "cycle")));
                Watched second =
                        Watched.start(folder, environment, join(List.of("--name", "second"), hangs(MPI, 1, "cycle")))) {
            Await.until(
                    "both are diagnosed",
                    () -> Stream.of("first", "second")
                            .allMatch(name -> first.ask("why", name).out().contains("rank 0 waits for itself")));
            assertThat(first.child.err() + second.child.err()).isEmpty();
        }
        try (Stream<Path> files = Files.walk(cache)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> file.getFileName().toString()))
                    .containsExactlyInAnyOrder("libfloe-monitor.so", "lock");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_5"})
    void aScriptIsWatchedAfterPrintEnvAndItsLaunchesAreSeparateJobs(Mpi mpi) {
        String watch = Shell.join(Child.java(Main.class, "watch", "--print-env", "--mpicc", mpi.tool("mpicc")));
        String launch = Shell.join(hangs(mpi, 2, "cycle"));
        try (Watched job = Watched.plain(
                folder,
                Map.of(),
                List.of("sh", "-c", "eval \"$(" + watch + ")\"; " + launch + " & " + launch + " & wait"))) {
            Await.until(
                    "all ranks wait",
                    () -> Collections.frequency(
                                    job.json("ps").findValuesAsText("activity"),
                                    "in MPI_Recv at " + Mpi.line("hangs.c", "cycle"))
                            == 4);
            List<String> ids = job.json("ps").findValuesAsText("jobId");
            assertThat(ids)
                    .allSatisfy(id -> assertThat(Collections.frequency(ids, id)).isEqualTo(2));
        }
    }

    @ParameterizedTest
    @CsvSource({"OPEN_MPI_5, wrong_tag, deadlock, near-miss", "MPICH_5, polls, waiting, possible-deadlock"})
    void aHangTimeoutDiagnosesSavesAndEndsTheJob(Mpi mpi, String way, String verdict, String finding)
            throws IOException {
        // The limit also holds for MPI_Init, which may take over a second on a busy machine.
        Child.Result result = run(Map.of(), join(List.of("--hang-timeout", "3s"), hangs(mpi, 2, way)));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .contains("the job has hung for 3 s", "hangs (2 ranks): " + verdict, finding, "hangs.c:");
        Matcher saved = Pattern.compile("saved (\\S+),").matcher(result.err());
        assertThat(saved.find()).isTrue();
        assertThat(Cli.call("why", folder.resolve(saved.group(1)).toString()).out())
                .contains("): " + verdict, finding, "hangs.c:");
        String state = folder.resolve("state").toString();
        assertThat(Cli.json(Cli.call("ps", "--json", "--state-dir", state)).findValuesAsText("phase"))
                .containsExactly("dead", "dead");
    }

    @ParameterizedTest
    @ValueSource(strings = {"works_and_polls", "threads_listen_and_work"})
    void aJobThatComputesOutlivesItsHangTimeout(String way) {
        Child.Result result = run(Map.of(), join(List.of("--hang-timeout", "2s"), hangs(Mpi.OPEN_MPI_4, 1, way)));
        assertThat(result.status()).as(result.err()).isZero();
    }

    @Test
    void aHangTimeoutEndsAHangInInitAndSaysWhenItCannotSeeTheJob() {
        Child.Result result = run(Map.of(), join(List.of("--hang-timeout", "1s"), hangs(MPI, 2, "no_init")));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("rank 0 is still in MPI_Init");
        String script = "LD_PRELOAD=libm.so.6 " + Shell.join(hangs(MPI, 1, "cycle"));
        try (Watched job = Watched.start(
                folder, List.of("--hang-timeout", "1s", "--mpicc", MPI.tool("mpicc"), "sh", "-c", script))) {
            job.child.awaitOutput("the ranks run unwatched");
        }
        Child.Result inside = run(Map.of("PMI_SIZE", "2"), List.of("--hang-timeout", "1s", "true"));
        assertThat(inside.status()).isEqualTo(2);
        assertThat(inside.err()).contains("before the launcher");
    }

    @Test
    void aScriptMayUseOpenMpisOwnListOfVariables() throws IOException {
        List<String> launch = hangs(Mpi.OPEN_MPI_4, 1, "cycle");
        launch.addAll(1, List.of("--mca", "mca_base_env_list", "COLOUR=red"));
        Path script = Files.writeString(folder.resolve("job.sh"), Shell.join(launch));
        try (Watched job =
                Watched.start(folder, List.of("--mpicc", Mpi.OPEN_MPI_4.tool("mpicc"), "sh", script.toString()))) {
            job.awaitWhy("deadlock");
        }
    }

    @Test
    void theToolsSeeItLiveStoppedDeadAndInASnapshot() {
        Path snapshot = folder.resolve("live.snapshot");
        String receive = Mpi.line("hangs.c", "wants_42");
        try (Watched job =
                Watched.start(folder, join(List.of("--name", "solver"), hangs(Mpi.OPEN_MPI_5, 2, "wrong_tag")))) {
            job.awaitWhy("deadlock", "near-miss");
            assertThat(job.json("inspect", "solver:1", "queues")
                            .valueStream()
                            .map(entry -> Stream.of("kind", "peer", "tag", "bytes", "startedAt", "communicator")
                                    .map(key -> entry.get(key).asText())
                                    .toList()))
                    .containsExactlyInAnyOrder(
                            List.of("posted", "0", "42", "4", receive, "MPI_COMM_WORLD"),
                            List.of("unexpected", "0", "41", "4", Mpi.line("hangs.c", "sends_41"), "MPI_COMM_WORLD"));
            assertThat(job.ask("inspect", "solver:0", "counters").out()).containsPattern("MPI_Send +1 ");
            assertThat(job.json("inspect", "solver:0", "endpoints")
                            .get(0)
                            .get("bytesSent")
                            .asLong())
                    .isEqualTo(4);
            assertThat(job.ask("snapshot", Long.toString(job.child.pid()), "-o", snapshot.toString())
                            .status())
                    .isZero();

            long receiver = job.json("ps", "solver:1").get(0).get("pid").asLong();
            Child.signal(receiver, "STOP");
            job.awaitWhy("peer-stopped", receive);
            // The launcher is killed first. Without it, rank 0 could finish MPI_Finalize and remove its state file.
            Child.signal(job.json("ps", "solver:0").get(0).get("pid").asLong(), "STOP");
            job.child.close();
            job.awaitWhy("peer-dead", "ranks 0-1 are dead", "when the job ended: rank 1 waits in vain", receive);
            assertThat(job.ask("diff", snapshot.toString(), "solver").out()).contains("running", "dead");
        }
        assertThat(Cli.call("why", snapshot.toString()).out())
                .contains("solver (2 ranks): deadlock", "near-miss", receive);
    }

    @Test
    void topShowsEachRanksCallAndTheStraggler() {
        try (Watched job = Watched.start(folder, hangs(MPI, 3, "slow_rank"))) {
            job.awaitWhy("waiting", "rank 2 is awaited");
            Await.until(
                    () -> job.ask("top", "--once").out(),
                    () -> job.ask("top", "--once")
                            .out()
                            .matches(
                                    "(?s).*IN MPI.*100%[^\n]*in MPI_Recv.*slow 0%[^\n]*(outside MPI|sleeping|computing),? after.*"));
        }
    }

    @Test
    void topShowsACollectiveAndDoesNotReportTheStopsOfItsOwnDebugger() {
        Needs.program("gdb");
        try (Watched job = Watched.start(folder, hangs(Mpi.OPEN_MPI_4, 2, "other_collective"))) {
            job.awaitWhy("deadlock");
            String state = Mpi.environment(folder).get("FLOE_DIR");
            String top = Child.java(Main.class, "top", "-d", "100ms", "--state-dir", state).stream()
                    .map(word -> "'" + word + "'")
                    .collect(Collectors.joining(" "));
            try (Tmux tmux = new Tmux(folder, top)) {
                tmux.shows("deadlock").send("5").shows("collective +MPI_Barrier");
                tmux.send("6").shows("Collectives are not counted").send("9");
                Await.until("top shows the stacks", () -> {
                    String screen = tmux.call("capture-pane", "-p");
                    assertThat(screen).doesNotContain("stopped");
                    return screen.contains("thread main");
                });
            }
        }
    }

    @Test
    void aRebuiltProgramIsNotGivenTheNewFilesLines() throws IOException {
        Path program =
                Files.copy(Path.of(MPI.compile("hangs.c")), folder.resolve("app"), StandardCopyOption.COPY_ATTRIBUTES);
        try (Watched job = Watched.start(folder, MPI.launch(1, program.toString(), "cycle"))) {
            job.awaitWhy("deadlock", "hangs.c");
            Files.delete(program);
            Files.copy(Path.of(MPI.compile("correct.c")), program);
            assertThat(job.awaitWhy("deadlock", "app+0x", "has changed since")).doesNotContain(".c:");
        }
    }
}
