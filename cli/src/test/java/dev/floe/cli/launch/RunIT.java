package dev.floe.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunIT {
    static final String CLASSES = Actor.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath()
            .replace("%20", " ");

    @TempDir
    Path folder;

    private static String[] run(String options, String... part) {
        List<String> words = new ArrayList<>(List.of("run", "-XX:TieredStopAtLevel=1"));
        words.addAll(List.of(options.split(" ")));
        words.addAll(List.of("-cp", CLASSES, Actor.class.getName()));
        words.addAll(List.of(part));
        return words.toArray(String[]::new);
    }

    private Child start(String options, String part) {
        return Cli.start(Map.of("TMPDIR", folder.toString()), run(options, part));
    }

    @Test
    void ranksJoinTwiceAndASubprocessIsAJobOfItsOwn() {
        Child.Result result = Cli.call(run("-n 3 --mca transprot shm", "tour", "-n", "--help", "a b", ""));
        assertThat(result.out()).isEqualTo("size 3 sum 3\nsize 1 sum 0\narguments [-n, --help, a b, ]\nsize 3 sum 3\n");
        assertThat(result.err()).containsOnlyOnce("transprot").contains("transport");
        assertThat(result.status()).isZero();
    }

    @Test
    void ranksGetTheirInputOptionsAndCoresAndTheirLinesStayWhole() throws IOException {
        try (Child job = start("-n 2 --label --bind core -Dcolour=red", "describe")) {
            job.type("hello\n");
            Child.Result result = job.finish();
            List<String> lines = result.out().lines().toList();
            assertThat(lines).contains("[0] input hello", "[1] input null", "[1] property red");
            assertThat(lines.stream().filter(line -> line.matches("\\[[01]] a-b-c")))
                    .hasSize(600);
            assertThat(result.out()).doesNotContain("picocli");
            assertThat(lines.stream()
                            .filter(line -> line.contains("Cpus"))
                            .map(line -> line.substring(4))
                            .distinct())
                    .hasSize(Math.min(2, new Cores().count()));
            assertThat(result.err().lines()).contains("[0] no line end", "[1] no line end");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @CsvSource({"--grace 10min", "--keep-going"})
    void anAbortEndsTheJobAtOnceWithItsStatusAndMessage(String option) {
        try (Child job = start("-n 2 " + option, "abort")) {
            Child.Result result = job.finish();
            assertThat(result.err())
                    .containsPattern("failed: rank 1 .*: aborted the job with status 42: the mesh is missing");
            assertThat(result.status()).isEqualTo(42);
        }
    }

    @Test
    void runsASourceFileAndAJarFromAPathWithSpaces() throws IOException {
        Path home = Files.createDirectory(folder.resolve("my programs"));
        Files.writeString(home.resolve("note.txt"), "beside");
        Path app = Files.writeString(home.resolve("App.java"), """
                void main() throws Exception {
                    IO.println(new String(getClass().getResourceAsStream("/note.txt").readAllBytes()));
                    IO.println(System.getProperty("floe.source"));
                }""");
        assertThat(Cli.run(Map.of("XDG_CACHE_HOME", folder.toString()), "run", app.toString()))
                .isEqualTo(new Child.Result(0, "beside\n" + app + "\n", ""));

        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Actor.class.getName());
        manifest.getMainAttributes()
                .put(Attributes.Name.CLASS_PATH, Path.of(CLASSES).toUri().toString());
        new JarOutputStream(Files.newOutputStream(home.resolve("a.jar")), manifest).close();
        assertThat(Cli.call("run", "-jar", home.resolve("a.jar").toString(), "alone", "--name"))
                .isEqualTo(new Child.Result(0, "size 1 sum 0\n", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "halt,   0s,  7, exited with status 7",
        "leave,  90s, 1, exited without closing its job",
        "throw,  90s, 1, exited with status 1: .*the real cause"
    })
    void namesTheRankThatFailedFirstAndEndsTheOthers(String part, String grace, int status, String why) {
        Child.Result result = Cli.call(run("-n 2 --name trial --grace " + grace, part));
        assertThat(result.err()).containsPattern("floe: job trial failed: rank 1 \\(pid \\d+\\) " + why);
        assertThat(result.status()).isEqualTo(status);
        if (part.equals("throw"))
            assertThat(result.err())
                    .containsPattern(
                            "(?s)floe: The program stopped at an error of its own: [^\n]*the real cause.*first +rank 1 .*next ");
        if (part.equals("leave")) assertThat(result.err()).contains("floe: A rank exited without finalizing.");
    }

    @Test
    void aRankThatNeverJoinsIsAnErrorForTheOthers() {
        Child.Result result = Cli.call(run("-n 2", "absent"));
        assertThat(result.err()).contains("rank 1 exited with status 0 before it joined");
        assertThat(result.status()).isOne();
    }

    @Test
    void keepGoingLeavesTheOthersRunning() {
        try (Child job = start("-n 2 --keep-going --grace 0s", "outlive")) {
            job.awaitOutput("exited with status 7");
            job.type("it\n");
            Child.Result result = job.finish();
            assertThat(result.out()).isEqualTo("outlived it\n");
            assertThat(result.err()).doesNotContain("ending");
            assertThat(result.status()).isEqualTo(7);
        }
    }

    @Test
    void aSignalIsForwardedAndASecondOneKills() {
        try (Child job = start("-n 2 --grace 10min", "stubborn")) {
            List<Long> pids = pidsOf(job);
            Child.signal(pids.getFirst(), "STOP");
            Child.signal(job.pid(), "TERM");
            Await.until("both ranks were asked", () -> job.out().split("asked to end", -1).length == 3);
            Child.signal(job.pid(), "TERM");
            assertThat(job.finish().status()).isEqualTo(143);
            awaitEndOf(pids);
        }
    }

    @Test
    void aSignalEndsAJobWhoseOutputNobodyReads() throws IOException {
        Process launcher = new ProcessBuilder(Child.java(Main.class, run("--grace 0s", "flood"))).start();
        try {
            assertThat(launcher.errorReader().readLine()).isEqualTo("flooding");
            assertThat(launcher.getInputStream().read()).isEqualTo('x');
            Child.signal(launcher.pid(), "TERM");
            Await.until("the launcher ends", () -> !launcher.isAlive());
            assertThat(launcher.exitValue()).isEqualTo(143);
        } finally {
            launcher.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/usr/bin:/bin", "/no/programs"})
    void aKilledLauncherLeavesNothingBehind(String path) {
        try (Child job = Cli.start(Map.of("TMPDIR", folder.toString(), "PATH", path), run("-n 2", "stubborn"))) {
            List<Long> pids = pidsOf(job);
            Child.signal(pids.getFirst(), "STOP");
            job.process().toHandle().destroyForcibly();
            awaitEndOf(pids);
            Await.until("the job's folder is gone", () -> folder.toFile().list().length == 0);
        }
    }

    private static List<Long> pidsOf(Child job) {
        Await.until(
                "both ranks run",
                () -> job.out().lines().count() == 2 && job.out().endsWith("\n"));
        return Arrays.stream(job.out().replace("pids ", "").split("\\s+"))
                .map(Long::valueOf)
                .toList();
    }

    /** A zombie has no command, and whether it is reaped is up to the host's init. */
    private static void awaitEndOf(List<Long> pids) {
        List<ProcessHandle> processes =
                pids.stream().flatMap(pid -> ProcessHandle.of(pid).stream()).toList();
        try {
            Await.until(
                    "no process is left of " + pids,
                    () -> processes.stream()
                            .allMatch(process -> process.info().command().isEmpty()));
        } finally {
            processes.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--mca bootstrap_timeout banana, 'banana'' for bootstrap_timeout'",
        "-Dfloe.mca.bootstrap_timeout=banana, -Dfloe.mca.bootstrap_timeout",
        "--mca mca_strict yes --mca nonsense 1, nonsense",
        "--mca transport tpc, tpc",
        "--mca transport=tcp, with a space",
        "--on-error explode, fault_action",
        "--name a:1, cannot name a job",
        "--name 123, cannot name a job",
        "--grace soon, is not a time",
        "-n 0, 1 to 4096 ranks",
        "Missing.java, there is no file Missing.java",
        "-jar missing.jar, there is no file missing.jar",
        "app.jar, put -jar before it"
    })
    void badInputStartsNoRank(String options, String complaint) {
        Child.Result result = Cli.call(run(options, "alone"));
        assertThat(result.err()).contains(complaint).doesNotContain("\tat ", "failed: rank");
        assertThat(result.out()).isEmpty();
        assertThat(result.status()).isEqualTo(2);
    }
}
