package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.state.FloeDirectory;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The MPIs that jobs are watched on. */
enum Mpi {
    OPEN_MPI_5("ompi"),
    MPICH_5("mpich"),
    OPEN_MPI_4("openmpi"),
    MPICH_4("mpich");

    static final Path SOURCES = Path.of("src/test/resources/dev/floe/cli/watch").toAbsolutePath();

    /** Programs and monitors are built once for all tests, and anew for each run of them. */
    static final Path BUILT = freshFolder();

    private static final Map<String, String> COMPILERS = Map.of(
            "OMPI_CC",
            "gcc",
            "OMPI_CXX",
            "g++",
            "OMPI_FC",
            "gfortran",
            "MPICH_CC",
            "gcc",
            "MPICH_CXX",
            "g++",
            "MPICH_FC",
            "gfortran");

    private final String library;

    Mpi(String library) {
        this.library = library;
    }

    private static Path freshFolder() {
        try {
            Path folder = Path.of("target/watched").toAbsolutePath();
            FloeDirectory.removeTree(folder);
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isOpenMpi() {
        return this == OPEN_MPI_4 || this == OPEN_MPI_5;
    }

    private boolean isTheSystems() {
        return this == OPEN_MPI_4 || this == MPICH_4;
    }

    String tool(String name) {
        return (isTheSystems()
                        ? Needs.program(name + "." + library)
                        : Needs.library(library).resolve("bin/" + name))
                .toString();
    }

    String python() {
        Path python = isTheSystems()
                ? Path.of("/usr/bin/python3")
                : Needs.library(library).resolve("bin/python");
        Needs.that(
                Files.exists(python)
                        && Child.run(Map.of(), List.of(python.toString(), "-c", "import mpi4py"))
                                        .status()
                                == 0,
                "mpi4py for " + this);
        return python.toString();
    }

    /** The launcher and its options, to be followed by a program. */
    List<String> launch(int ranks, String... program) {
        List<String> words = new ArrayList<>(List.of(tool("mpiexec")));
        if (isOpenMpi()) words.addAll(List.of("--oversubscribe", "--bind-to", "none"));
        words.addAll(List.of("-n", Integer.toString(ranks)));
        words.addAll(List.of(program));
        return words;
    }

    /** Keeps a job on loopback, and its files in a folder. */
    static Map<String, String> environment(Path folder) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "FLOE_DIR", folder.resolve("state").toString(),
                "XDG_CACHE_HOME", BUILT.toString(),
                "OMPI_ALLOW_RUN_AS_ROOT", "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                "OMPI_MCA_pml", "ob1",
                "OMPI_MCA_btl", "self,vader",
                "OMPI_MCA_osc", "^ucx",
                "UCX_NET_DEVICES", "lo",
                "FI_TCP_IFACE", "lo"));
        for (String name :
                List.of("TMPDIR", "OMPI_MCA_btl_sm_backing_directory", "OMPI_MCA_btl_vader_backing_directory"))
            environment.put(name, folder.toString());
        return environment;
    }

    /** Builds one of the tests' programs as its author would, and gives its path. */
    synchronized String compile(String source, String... flags) {
        Path folder = BUILT.resolve(name() + "-" + Integer.toHexString(Objects.hash(source, List.of(flags))));
        Path program = folder.resolve(source.substring(0, source.indexOf('.')));
        if (Files.exists(program)) return program.toString();
        assertThat(folder.toFile().mkdirs() || Files.isDirectory(folder)).isTrue();
        Needs.program(source.endsWith(".F90") ? "gfortran" : "g++");
        String compiler = source.endsWith(".F90") ? "mpif90" : source.endsWith(".cpp") ? "mpicxx" : "mpicc";
        List<String> command = new ArrayList<>(List.of(
                tool(compiler), "-g", "-w", "-pthread", SOURCES.resolve(source).toString(), "-o", program.toString()));
        if (!isTheSystems()) command.add("-Wl,-rpath," + Needs.library(library).resolve("lib"));
        command.addAll(List.of(flags));
        Child.Result result = Child.run(COMPILERS, command);
        assertThat(result.status()).as(result.err()).isZero();
        return program.toString();
    }

    /** Gives {@code hangs.c:17} for the line that ends in a comment with this word. */
    static String line(String source, String mark) {
        try {
            List<String> lines = Files.readAllLines(SOURCES.resolve(source));
            int index = IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).matches(".*\\S +(//|!|#) " + mark))
                    .findFirst()
                    .orElseThrow();
            return source + ":" + (index + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
