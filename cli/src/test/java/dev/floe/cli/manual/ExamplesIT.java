package dev.floe.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the programs of docs/examples. */
class ExamplesIT {
    private static final Path EXAMPLES = Page.DOCS.resolve("examples").toAbsolutePath();
    private static final Path FAULTY = EXAMPLES.resolve("faulty");

    @TempDir
    static Path classes;

    @TempDir
    Path folder;

    /** One run of the compiler is much quicker than one for each program. */
    @BeforeAll
    static void compile() throws IOException {
        Stream<String> options =
                Stream.of("-g", "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes.toString());
        Stream<String> sources =
                Stream.concat(correct().stream(), programsIn(FAULTY).stream()).map(Path::toString);
        var messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, messages, messages, Stream.concat(options, sources).toArray(String[]::new));
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    }

    static List<Path> correct() throws IOException {
        return sources().stream()
                .filter(file -> !file.getFileName().toString().matches(".*Test\\.java|Rpc.*"))
                .toList();
    }

    /** With the JUnit tests, which {@code PackagesIT} runs, and the programs of {@link RpcExampleIT}. */
    static List<Path> sources() throws IOException {
        return programsIn(EXAMPLES);
    }

    private static List<Path> programsIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".java"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("correct")
    void aCorrectProgramEndsWellOnEachTransport(Path example) {
        for (String transport : List.of("shm,self", "tcp")) {
            try (Child job = start("--mca transport " + transport, example)) {
                Child.Result result = job.finish();
                assertThat(result.status()).as(result.toString()).isZero();
                assertThat(result.out()).isNotEmpty();
                assertThat(result.err()).isEmpty();
            }
        }
    }

    @Test
    void eachFaultyProgramFailsAsItsPageShows() throws IOException {
        Path crash = FAULTY.resolve("Crash.java");
        Path ring = FAULTY.resolve("Ring.java");
        Path truncated = FAULTY.resolve("Truncated.java");
        assertThat(programsIn(FAULTY)).containsExactly(crash, ring, truncated);
        Needs.program("gdb");

        try (Child crashing = start("--on-error backtrace", crash, compileCrashLibrary());
                Child failing = start("--mca fault_on_request truncated", truncated);
                Child _ = start("--name Ring", ring)) {
            assertShown(
                    crashing.finish().err(),
                    "debugging.md",
                    "SIGSEGV (SEGV_MAPERR) at address 0x5",
                    "at poke (crash.c:5)");
            assertShown(
                    failing.finish().err(),
                    "debugging.md",
                    "the message has 808 bytes",
                    "-> 17 |         job.receive(0, 7,");
            Await.until("the ring's deadlock", () -> why("Ring").contains("deadlock"));
            assertShown(why("Ring"), "inspecting.md", "wait for each other in a cycle", "at Ring.main(Ring.java:8)");
        }
    }

    private static void assertShown(String output, String page, String... passages) {
        assertThat(output).contains(passages);
        assertThat(Page.textOf(Page.DOCS.resolve(page))).contains(passages);
    }

    private String why(String job) {
        return Cli.call("why", job, "--state-dir", folder.resolve("state").toString())
                .out();
    }

    private String compileCrashLibrary() {
        String source = FAULTY.resolve("crash.c").toString();
        String library = folder.resolve("libcrash.so").toString();
        Child.Result compiled = Child.run(
                Map.of(), List.of(Needs.program("gcc").toString(), "-g", "-shared", "-fPIC", source, "-o", library));
        assertThat(compiled.status()).as(compiled.err()).isZero();
        return library;
    }

    /** The job runs in the temporary folder, since a crash leaves its log where it ran. */
    private Child start(String options, Path program, String... arguments) {
        List<String> command =
                new ArrayList<>(Child.java(Main.class, ("run -n 2 -XX:TieredStopAtLevel=1 " + options).split(" ")));
        command.addAll(List.of("--mca", "fault_source_path", FAULTY.toString(), "-cp", classes.toString()));
        command.add(program.getFileName().toString().replace(".java", ""));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("FLOE_DIR", folder.resolve("state").toString());
        return Child.start(builder);
    }
}
