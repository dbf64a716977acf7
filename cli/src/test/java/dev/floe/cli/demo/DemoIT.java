package dev.floe.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class DemoIT {
    @TempDir
    Path folder;

    private Path state;

    @BeforeEach
    void makeStateFolder() throws IOException {
        state = Files.createDirectory(folder.resolve("state"));
        Files.setPosixFilePermissions(state, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void theTourShowsARunningJobAndChecksItsResult() {
        Child.Result result = run();
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).isEmpty();
        assertThat(result.out())
                .containsPattern("1 +posted +0 +1 +2 KiB .*" + site(Plate.class, "halo.await()"))
                .containsPattern("1 +unexpected +2 +1 +2 KiB")
                .containsPattern("1 +0 +shm +51 ")
                .containsPattern("unexpected-4k +worker 0 +4 KiB +1 ")
                .contains("Checked: after 100 steps", "Try next");
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void onATerminalTheTourOpensTopAndChecksItsResultWhenTheUserLeaves() {
        String demo = "FLOE_DIR=" + state + " " + Shell.join(Child.java(Main.class, "demo"));
        try (Tmux tmux = new Tmux(folder, "sh -c " + Shell.quote(demo + "; echo status $?; exec cat"))) {
            tmux.shows("floe top › demo .*6 ranks").send("4").shows("strip-512");
            tmux.send("q").shows("Checked: in \\d+ round").shows("status 0");
        }
        assertThat(state).isEmptyDirectory();
    }

    @Test
    void theCheckFailsWhenStripsSwapNoHalos() {
        Plate whole = Plate.heated(32, 64);
        long half = whole.inside().byteSize() / 2;
        for (long start : List.of(0L, half)) {
            Plate strip = new Plate(16, 64);
            strip.inside().copyFrom(whole.inside().asSlice(start, half));
            strip.spread();
            whole.inside().asSlice(start, half).copyFrom(strip.inside());
        }
        assertThatThrownBy(() -> whole.check(1)).hasMessageStartingWith("row 16, column 1 is");
    }

    @Test
    void aPoolOverrunIsBlamedOnTheNeighbour() {
        assertThat(fault("pool-overrun", "pool.release(first)"))
                .contains("overrun: element 0 of pool 'receive-descriptors'", "offsets 128 to 191 (now 00 00")
                .containsPattern("element 0 was acquired .*" + site(PoolOverrun.class, "scratch = pool.acquire"))
                .contains("ran into its neighbour, element 1");
    }

    @Test
    void aHookIsStoppedAtItsFirstReentry() {
        assertThat(fault("hook-recursion", "originalFree.accept"))
                .containsPattern("it was registered .*" + site(HookRecursion.class, "memory.adopt"))
                .containsPattern("The cycle.*\n.*-> .*HookRecursion.lambda.*\n.*-> .*free")
                .containsOnlyOnce("Hook.call(")
                .doesNotContain("StackOverflowError");
    }

    @Test
    void aStaleHandleNamesTheVariableAndItsCloser() {
        assertThat(fault("freed-variable", "ringSize.read()", "--mca", "transport_shm_ring_size", "32k"))
                .contains("then the job. transport_shm_ring_size was 32k", "outlives its component: 32k")
                .containsPattern(
                        "transport_shm_ring_size is no longer valid.*" + site(FreedVariable.class, "second.close()"));
    }

    @Test
    void aClosedCacheSaysWhereItWasMadeAndFirstClosed() {
        assertThat(fault("stale-cache", "The mistake"))
                .contains("Closed the job twice", "registration cache 'worker 0'")
                .containsPattern("it was made .*" + site(StaleCache.class, "memory.register"))
                .containsPattern("it was closed .*" + site(StaleCache.class, "job.close()"));
    }

    @Test
    void aBadTypeIsRefusedWithItsFieldOffsetAndBounds() {
        assertThat(fault("bad-unpack", "type.over"))
                .containsPattern("field label\\[0].* at offset -\\d+, but the segment has 64 bytes")
                .contains("That is address 0x5.", "failed: rank 1");
    }

    @Test
    void anAccessErrorFreezesAtItsCall() {
        try (Child demo = start("access-error", "--on-error", "freeze")) {
            Await.until("the freeze", () -> tool("ps").out().contains("frozen"));
            assertThat(tool("inspect", "access-error:1", "errors").out())
                    .contains("region 'table' (4096 bytes)", "4096 bytes at offset 0", "its pages are not writable")
                    .containsPattern("-> +\\d+ \\| +remote.get\\(0, copy\\)");
            assertThat(tool("resume", "access-error").status()).isZero();
            assertThat(demo.finish().status()).isEqualTo(1);
        }
    }

    @Test
    void leaksAreGroupedByCallSite() {
        assertThat(fault("leak", "}"))
                .contains("closed with 8 leaks")
                .containsPattern("5 x open region 'row'.*" + site(Leak.class, "register(\"row\""))
                .containsPattern("3 x pending tag receive.*" + site(Leak.class, "job.ireceive"));
    }

    @Test
    void aNativeCrashIsTracedToItsDowncall() {
        assertThat(fault("native-crash", "strlen.invokeExact"))
                .contains("SIGSEGV (SEGV_MAPERR) at address 0x0")
                .containsPattern("Native stack:\n.*libc");
    }

    @Test
    void aDeadlockIsShownAsACycle() {
        Child.Result result = run("deadlock");
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(result.out())
                .contains("(3 ranks): deadlock", "0 -> 1 -> 2 -> 0")
                .containsPattern("rank 2 waits in send for rank 0 .*" + site(Deadlock.class, "job.send"));
        assertThat(tool("ps").out()).doesNotContain("running");
    }

    @Test
    void aWrongTagIsANearMissAndItsWaitAFaultOnRequest() {
        Child.Result result = run("tag-mismatch", "--on-error", "backtrace");
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(result.out())
                .contains("near-miss: rank 1 waits for tag 8 from rank 0; a message with tag 7 from rank 0")
                .containsPattern(site(TagMismatch.class, "The mistake"));
        assertThat(result.err()).contains("(fault_on_wait)", "end of fault report");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ompi", "mpich"})
    void aHangInMpiIsTracedToBothLines(String library) {
        Map<String, String> environment = Map.of(
                "PATH",
                Needs.library(library).resolve("bin") + ":" + System.getenv("PATH"),
                "FLOE_DIR",
                state.toString(),
                "XDG_CACHE_HOME",
                folder.toString(),
                "UCX_NET_DEVICES",
                "lo",
                "FI_TCP_IFACE",
                "lo",
                "OMPI_MCA_btl",
                "self,sm");
        Child.Result result = Cli.run(environment, "demo", "mpi-hang");
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "halo (3 ranks): deadlock",
                        "rank 1 waits for tag 41 from rank 0 (MPI_Irecv at halo.c:14); a message with tag 42 from rank 0 (MPI_Send at halo.c:15)");
        assertThat(Cli.run(Map.of("PATH", folder.toString()), "demo", "mpi-hang")
                        .err())
                .contains("needs an MPI");
    }

    @Test
    void aGcPauseIsBlamedForTheOtherRanksWait() {
        Path recordings = folder.resolve("recordings");
        Child.Result result = run("gc-stall", "--record", recordings.toString());
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains("$ floe report " + recordings, "Next:");
        // On a loaded machine other waits may be longer, so this looks further down the list than the demo does.
        assertThat(Cli.call("report", recordings.toString(), "--top=1000").out())
                .containsPattern("rank 1 waited .* for rank 0, which was in a GC pause");
    }

    @Test
    void theListAndAWrongNameGiveEveryName() {
        assertThat(Cli.call("demo", "--list").out()).contains(Demo.labels());
        Child.Result wrong = Cli.call("demo", "dedlock");
        assertThat(wrong.status()).isEqualTo(2);
        assertThat(wrong.err()).contains("no demo 'dedlock'").contains(Demo.labels());
        Child.Result action = Cli.call("demo", "leak", "--on-error", "explode");
        assertThat(action.status()).isEqualTo(2);
        assertThat(action.err()).contains("explode", "freeze");
    }

    /** Runs a demo that must fail with the report's arrow at a line of its own, and gives all that it printed. */
    private String fault(String name, String atArrow, String... options) {
        Child.Result result = run(with(name, options));
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        String own = "Source of " + Demo.named(name).program.getName();
        assertThat(result.err()).contains(own);
        assertThat(result.err().substring(result.err().indexOf(own)).lines().filter(line -> line.startsWith("  ->")))
                .anyMatch(line -> line.contains(atArrow));
        return result.out() + result.err();
    }

    /** How a report names the first line of a program that holds the text. */
    private static String site(Class<?> program, String text) {
        String file = program.getSimpleName() + ".java";
        String source = "src/main/java/dev/floe/cli/demo/" + file;
        try {
            List<String> lines = Files.readAllLines(Path.of(source));
            int index = IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).contains(text))
                    .findFirst()
                    .orElseThrow();
            return file + ":" + (index + 1) + "\\)";
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private Child.Result run(String... arguments) {
        try (Child demo = start(arguments)) {
            return demo.finish();
        }
    }

    private Child start(String... arguments) {
        ProcessBuilder builder =
                new ProcessBuilder(Child.java(Main.class, with("demo", arguments))).directory(folder.toFile());
        builder.environment().putAll(Map.of("FLOE_DIR", state.toString()));
        return Child.start(builder);
    }

    private Child.Result tool(String command, String... arguments) {
        return Cli.call(with(command, with("--state-dir=" + state, arguments)));
    }

    private static String[] with(String first, String... rest) {
        return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
    }
}
