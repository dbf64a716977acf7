package dev.floe.probes.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the C to the Java's standard. */
class MonitorSourceIT {
    private static final Path SOURCES = Path.of("src/main/c");
    private static final List<String> WARNINGS =
            List.of("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wmissing-prototypes", "-Werror");

    @TempDir
    Path folder;

    private static void succeed(List<String> command) {
        Child.Result result = Child.run(Map.of(), command);
        assertThat(result.status()).as("%s%s", result.out(), result.err()).isZero();
    }

    private static MonitorBuild buildFor(String library, List<String> flags) {
        Needs.program("gcc");
        return new MonitorBuild(
                MpiHeaders.ofWrapper(Needs.library(library).resolve("bin/mpicc").toString()), flags);
    }

    private static List<String> sources() throws IOException {
        try (Stream<Path> files = Files.list(SOURCES)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches(".*\\.[ch]"))
                    .toList();
        }
    }

    @Test
    void everyFileIsFormattedAndIsPartOfTheBuild() throws IOException {
        MonitorSource.write(folder, "");
        assertThat(folder.toFile().list()).containsAll(sources());
        List<String> command =
                new ArrayList<>(List.of(Needs.program("clang-format").toString(), "--dry-run", "--Werror"));
        sources().forEach(name -> command.add(SOURCES.resolve(name).toString()));
        succeed(command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ompi", "mpich"})
    void theLinterFindsNothing(String library) throws IOException {
        MonitorBuild build = buildFor(library, List.of());
        build.writeSource(folder);
        String linter = Needs.program("clang-tidy").toString();
        // One run for all files would come near a child's deadline on a slow machine.
        sources().parallelStream()
                .filter(name -> name.endsWith(".c") && !name.equals(MonitorSource.MAIN))
                .forEach(part -> {
                    List<String> command = new ArrayList<>(List.of(
                            linter,
                            "--quiet",
                            "--config-file=../.clang-tidy",
                            folder.resolve(part).toString(),
                            "--"));
                    Stream.of(MonitorBuild.LANGUAGE, WARNINGS, build.includeFlags())
                            .forEach(command::addAll);
                    succeed(command);
                });
    }

    // A program may take a name that the monitor exports for proof that its MPI has that function.
    @ParameterizedTest
    @ValueSource(strings = {"ompi", "mpich"})
    void itCompilesWithoutWarningsAndExportsOnlyWhatItsMpiHas(String library) {
        Path monitor = buildFor(library, WARNINGS).libraryIn(folder, () -> {});
        Set<String> exported = symbols(monitor);
        assertThat(exported).contains("MPI_Recv", "PMPI_Recv", "PMPI_Ineighbor_alltoallw", "PMPI_File_write_at_all");
        assertThat(exported.contains("MPI_Send_c")).isEqualTo(library.equals("mpich"));
        exported.removeAll(symbols(Needs.library(library).resolve("lib/libmpi.so")));
        // The monitor also stands in for functions of the libraries below an MPI.
        exported.removeAll(symbols(Needs.library(library).resolve("lib/libucp.so")));
        exported.removeIf(name -> name.matches("(uc[st]|fi|mca_base)_\\w+"));
        assertThat(exported).containsExactlyInAnyOrder("pthread_create", "write", "__asan_default_options");
        assertThat(Child.run(Map.of(), List.of("ldd", monitor.toString())).out())
                .doesNotContain("mpi.", "libgcc");
    }

    @Test
    void theMonitorOfUcpProgramsNeedsNoMpi() throws IOException {
        Needs.program("gcc");
        assertThat(symbols(UcpMonitor.build(folder, WARNINGS).libraryIn(folder, () -> {})))
                .contains("ucp_tag_send_nbx")
                .noneMatch(name -> name.contains("MPI_"));
    }

    private static Set<String> symbols(Path library) {
        return Child.run(
                        Map.of(),
                        List.of(
                                Needs.program("nm").toString(),
                                "-D",
                                "--defined-only",
                                "--format=just-symbols",
                                library.toString()))
                .out()
                .lines()
                .collect(Collectors.toCollection(HashSet::new));
    }
}
