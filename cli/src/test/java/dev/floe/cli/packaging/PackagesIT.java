package dev.floe.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Commands;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which a user gets Floe, away from the folder in which it was built. */
class PackagesIT {
    private static final String VERSION = System.getProperty("floe.version");
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Path HALO = ROOT.resolve("cli/src/main/resources/dev/floe/cli/packaging/halo.snapshot");

    /** The unpacked archive and its cache, so that the script prepares its class archives once. */
    @TempDir
    static Path shared;

    @TempDir
    Path folder;

    private Child start(Object... command) {
        List<String> words = new ArrayList<>();
        for (Object word : command) words.add(word.toString());
        ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
        builder.environment().put("FLOE_DIR", folder.resolve("state").toString());
        builder.environment().put("XDG_CACHE_HOME", shared.resolve("cache").toString());
        return Child.start(builder);
    }

    private Child.Result run(Object... command) {
        try (Child child = start(command)) {
            return child.finish();
        }
    }

    private Child.Result succeed(Object... command) {
        Child.Result result = run(command);
        assertThat(result.status()).as("%s gave %s", List.of(command), result).isZero();
        return result;
    }

    private Path unpackArchive() throws IOException {
        Path place = shared.resolve("my tools");
        if (Files.notExists(place))
            succeed(
                    "tar",
                    "xzf",
                    ROOT.resolve("cli/target/floe-" + VERSION + ".tar.gz"),
                    "-C",
                    Files.createDirectory(place));
        return place.resolve("floe-" + VERSION);
    }

    private static List<String> bundledLibraries(Path home) throws IOException {
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            return jars.map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
                    .filter(name -> !name.startsWith("floe-"))
                    .toList();
        }
    }

    @Test
    void theArchiveRunsTheDemoThroughALink() throws IOException {
        Path home = unpackArchive();
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.relativize(home.resolve("bin/floe")));
        assertThat(succeed(link, "demo").out()).contains("Checked");
        assertThat(succeed(link, "--version").out()).contains("my tools");
        assertThat(home.resolve("share/doc/floe/THIRD-PARTY.md")).content().contains(bundledLibraries(home));
        assertThat(home.resolve("share/floe/jfr/default.jfc")).isNotEmptyFile();
        assertThat(home.resolve("share/bash-completion/completions/floe")).isNotEmptyFile();
        for (String command : Commands.all().getSubcommands().keySet()) {
            assertThat(home.resolve("share/man/man1/floe-" + command + ".1"))
                    .content()
                    .contains("\\-\\-help");
        }

        Child.Result noJava = Child.run(Map.of("FLOE_JAVA_HOME", folder.toString()), List.of(link.toString(), "ps"));
        assertThat(noJava.err()).contains("not a JDK 25", "apt install");
        assertThat(noJava.status()).isEqualTo(2);
    }

    @Test
    void everyLibraryInTheArchiveHasItsLicenceText() throws IOException {
        Path home = unpackArchive();
        Path licences = home.resolve("share/doc/floe/licenses");
        assertThat(licences.toFile().list()).containsExactlyInAnyOrderElementsOf(bundledLibraries(home));
        for (String library : bundledLibraries(home)) {
            assertThat(licences.resolve(library))
                    .isDirectoryContaining(file -> file.getFileName().toString().startsWith("LICENSE")
                            && file.toFile().length() > 1000);
        }
    }

    @Test
    void theArchiveWatchesAJobAndLeavesItsSurroundingsAlone() throws IOException {
        Path floe = unpackArchive().resolve("bin/floe");
        String mpicc = Needs.program("mpicc.mpich").toString();
        Path source = ROOT.resolve("cli/src/main/resources/dev/floe/cli/demo/halo.c");
        succeed(mpicc, "-g", source, "-o", folder.resolve("halo"));
        Child.Result hung = run(
                "env",
                "UCX_NET_DEVICES=lo",
                floe,
                "watch",
                "--hang-timeout",
                "1s",
                Needs.program("mpiexec.mpich"),
                "-n",
                2,
                folder.resolve("halo"));
        assertThat(hung.err()).contains("halo (2 ranks): deadlock", "halo.c:15");

        // Names that the start script uses itself, bytes that are no text, a lower limit, and a descriptor.
        String script = """
                export lib=mine key="$(printf 'a\\377b')" LC_ALL=C
                ulimit -Sn 300
                exec 8</dev/zero
                "$@" sh -c 'printf %s "$lib $key $LC_ALL $0" | od -c; ulimit -Sn; ls /proc/$$/fd' "$key"
                "$@" grep SigBlk /proc/self/status
                """;
        String plain = succeed("sh", "-c", script, "sh", "env").out();
        assertThat(plain).contains("377", "300");
        assertThat(succeed("sh", "-c", script, "sh", floe, "watch", "--mpicc", mpicc)
                        .out())
                .isEqualTo(plain);
        assertThat(succeed("sh", "-c", script, "sh", floe, "watch", "--mpicc", mpicc, "--hang-timeout", "1h")
                        .out())
                .isEqualTo(plain);
    }

    @Test
    void theClassesOfTheUsualCommandsComeFromTheClassArchives() throws IOException {
        Path floe = unpackArchive().resolve("bin/floe");
        String logged = "FLOE_JAVA_OPTIONS=-Xlog:class+load";
        String archived = " source: shared objects file";
        assertThat(succeed("env", logged, floe, "watch", Needs.program("mpiexec.mpich"), "--version")
                        .out())
                .contains("launch.Preload" + archived, "HYDRA")
                .doesNotContain("picocli.CommandLine ");
        assertThat(succeed("env", logged, floe, "watch", "--print-env", "mpiexec.mpich")
                        .out())
                .contains("picocli.CommandLine" + archived, "launch.Preload" + archived);
        assertThat(run("env", logged, floe, "why", HALO).out())
                .contains(" ranks): deadlock", "model.MessageMatching" + archived, "process.LocalSource" + archived)
                .doesNotContain("picocli.CommandLine ");
    }

    @Test
    void whyAnswersAlikeWithAndWithoutItsParser() throws IOException {
        Path floe = unpackArchive().resolve("bin/floe");
        Path damaged = Files.writeString(folder.resolve("cut.snapshot"), "no snapshot");
        for (Object target : List.of(HALO, HALO + ":1", damaged, "absent", ""))
            assertThat(run(floe, "why", target)).isEqualTo(run(floe, "why", "--", target));
        assertThat(run(floe, "why")).isEqualTo(run(floe, "why", "--"));
    }

    @Test
    void aCloneBuildsOnceAndAgainWhenItsSourcesChange() throws IOException {
        Needs.program("git");
        Needs.program("mvn");
        // The working tree rather than its last commit, so that the test sees what is about to be committed.
        String origin = folder.resolve("origin.git").toString();
        succeed("git", "init", "-q", "--bare", origin);
        succeed("git", "--git-dir", origin, "--work-tree", ROOT, "add", "-A");
        succeed(
                "git",
                "--git-dir",
                origin,
                "--work-tree",
                ROOT,
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@invalid",
                "-c",
                "commit.gpgSign=false",
                "commit",
                "-qm",
                "Test");
        succeed("git", "clone", "-q", "file://" + origin, "my clone");
        Path floe = folder.resolve("my clone/floe");

        try (Child first = start(floe, "ps", "--json", "--state-dir", folder.resolve("none"));
                Child second = start(floe, "demo")) {
            Child.Result ps = first.finish();
            Child.Result demo = second.finish();
            assertThat(ps.out()).as(ps.err()).isEqualToIgnoringWhitespace("[]");
            assertThat(demo.status()).as(demo.toString()).isZero();
            assertThat(ps.err() + demo.err()).containsOnlyOnce("floe: building");
        }
        assertThat(succeed(floe, "ps").err()).doesNotContain("building");

        Path source = floe.resolveSibling("engine/src/main/java/dev/floe/engine/Floe.java");
        var time = Files.getLastModifiedTime(source);
        Files.setLastModifiedTime(Files.writeString(source, "}", StandardOpenOption.APPEND), time);
        Child.Result broken = run(floe, "ps");
        assertThat(broken.err())
                .contains("my clone/engine/src/main/java/dev/floe/engine/Floe.java", "the build failed");
        assertThat(broken.out()).isEmpty();
    }

    @Test
    void aProjectThatDependsOnTheEngineAloneRunsOnBothPaths() throws IOException {
        Path floe = unpackArchive().resolve("bin/floe");
        Path engine = ROOT.resolve("engine/target/floe-engine-" + VERSION + ".jar");
        Path project = folder.resolve("consumer");
        succeed("cp", "-R", ROOT.resolve("cli/src/test/consumer"), project);

        build(project, "compiler:compile");
        Path plain = folder.resolve("plain");
        succeed(
                Path.of(Child.JAVA).resolveSibling("javac"),
                "-cp",
                engine,
                "-d",
                plain,
                project.resolve("src/main/java/example/Waiter.java"));
        assertThat(plain.resolve("dev"))
                .as("the engine's sources, compiled by mistake")
                .doesNotExist();

        String path = engine + ":" + project.resolve("target/classes");
        assertShowsUp(floe, Child.JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", path, "example.Waiter");
        assertShowsUp(
                floe, Child.JAVA, "--enable-native-access=dev.floe.engine", "-p", path, "-m", "example/example.Waiter");
    }

    @Test
    void theExamplesBuildAndPassTheirTestsInAProjectOfTheirOwn() throws IOException {
        Path project = folder.resolve("examples");
        succeed("cp", "-R", ROOT.resolve("cli/src/test/examples"), project);
        try (Stream<Path> files = Files.list(ROOT.resolve("docs/examples"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String part = file.toString().endsWith("Test.java") ? "src/test/java" : "src/main/java";
                Files.copy(file, Files.createDirectories(project.resolve(part)).resolve(file.getFileName()));
            }
        }
        build(project, "compiler:compile", "compiler:testCompile", "surefire:test");
        assertThat(project.resolve("target/surefire-reports/HeatTest.txt"))
                .content()
                .contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
    }

    private void build(Path project, String... goals) throws IOException {
        // A repository of its own, fed from the user's, keeps this build of Floe out of the user's.
        Path repository = folder.resolve("repository");
        install(repository, "floe", ROOT.resolve("pom.xml"), ".pom");
        for (String module : List.of("engine", "probes")) {
            String artifact = "floe-" + module;
            install(repository, artifact, ROOT.resolve(module + "/pom.xml"), ".pom");
            install(
                    repository,
                    artifact,
                    ROOT.resolve(module + "/target/" + artifact + "-" + VERSION + ".jar"),
                    ".jar");
        }
        Stream<Object> maven = Stream.of(
                "env",
                "PLUGIN_REPOSITORY="
                        + Path.of(System.getProperty("floe.repository")).toUri(),
                "JAVA_HOME=" + System.getProperty("java.home"),
                Needs.program("mvn"),
                "-B",
                "-q",
                "-f",
                project,
                "-s",
                ROOT.resolve("cli/src/test/consumer/settings.xml"),
                "-Dmaven.repo.local=" + repository,
                "-Dfloe.version=" + VERSION);
        succeed(Stream.concat(maven, Stream.of(goals)).toArray());
    }

    private static void install(Path repository, String artifact, Path file, String suffix) throws IOException {
        Path version = Files.createDirectories(repository.resolve("dev/floe/" + artifact + "/" + VERSION));
        Files.copy(file, version.resolve(artifact + "-" + VERSION + suffix));
    }

    private void assertShowsUp(Path floe, Object... command) {
        try (Child program = start(command)) {
            program.awaitOutput("joined");
            assertThat(succeed(floe, "ps").out()).contains("Waiter", Long.toString(program.pid()), "running");
            assertThat(program.finish()).isEqualTo(new Child.Result(0, "joined as rank 0\n", ""));
        }
    }
}
