package dev.floe.probes.monitor;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The C headers of one MPI.
 *
 * @param file its {@code mpi.h}
 * @param folders those to give the compiler
 */
public record MpiHeaders(MpiFamily family, Path file, List<Path> folders) {
    private static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");
    private static final List<String> PREFIX_VARIABLES =
            List.of("MPI_HOME", "MPI_ROOT", "I_MPI_ROOT", "MPICH_DIR", "CONDA_PREFIX");

    /** Finds those of the MPI that a job will load. Throws a {@link FloeException} that names the cure. */
    public static MpiHeaders of(JobCommand command) {
        Optional<JobCommand.Clue> clue = command.clue();
        List<MpiFamily> families = clue.map(found -> List.of(found.family())).orElse(List.of(MpiFamily.values()));
        Stream<Path> near = Stream.concat(
                clue.flatMap(JobCommand.Clue::folder).stream(),
                // An interpreter has no MPI of its own, but the one beside it is likely its modules'.
                command.programs().stream()
                        .map(Path::getParent)
                        .filter(folder -> folder != null && (clue.isPresent() || !folder.equals(Path.of("/usr/bin")))));
        return near.flatMap(folder -> around(folder, families))
                .findFirst()
                .or(() -> Program.find("mpicc")
                        .flatMap(MpiHeaders::askWrapper)
                        .filter(found -> families.contains(found.family)))
                .or(() -> PREFIX_VARIABLES.stream()
                        .flatMap(name -> Stream.ofNullable(System.getenv(name)))
                        .flatMap(prefix -> under(Path.of(prefix), families))
                        .findFirst())
                .orElseThrow(
                        () -> new FloeException(
                                clue.map(found -> "the monitor needs the C headers of " + found.family().title
                                                + ", and mpi.h was not found. Install " + found.family().packages
                                                + ", or name that MPI's compiler with --mpicc")
                                        .orElse(
                                                "the command does not show which MPI it uses, and no mpicc on the PATH leads to an mpi.h. Name that MPI's compiler with --mpicc")));
    }

    /** Those that a compiler wrapper such as {@code mpicc} uses. */
    public static MpiHeaders ofWrapper(String wrapper) {
        Optional<Program> program =
                wrapper.contains("/") ? Optional.of(new Program(Path.of(wrapper))) : Program.find(wrapper);
        return program.flatMap(MpiHeaders::askWrapper)
                .orElseThrow(
                        () -> new FloeException(
                                "'" + wrapper
                                        + " -show' names no folder with the mpi.h of Open MPI or MPICH. Give --mpicc an MPI's C compiler"));
    }

    private static Optional<MpiHeaders> askWrapper(Program wrapper) {
        try {
            List<Path> folders = wrapper.run(List.of("-show"), List.of()).stream()
                    .flatMap(line -> Stream.of(line.split(" ")))
                    .filter(word -> word.startsWith("-I"))
                    .map(word -> Path.of(word.substring(2).replace("\"", "")))
                    .toList();
            return folders.stream()
                    .flatMap(folder -> in(folder, folders).stream())
                    .findFirst();
        } catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }

    // A library lies one or two folders below its prefix, as in lib/x86_64-linux-gnu or lib/release.
    private static Stream<MpiHeaders> around(Path folder, List<MpiFamily> families) {
        return Stream.iterate(folder.getParent(), Objects::nonNull, Path::getParent)
                .limit(3)
                .flatMap(prefix -> under(prefix, families));
    }

    // Distributions keep the headers of each MPI in a folder of their own.
    private static Stream<MpiHeaders> under(Path prefix, List<MpiFamily> families) {
        String triplet = ARCHITECTURE + "-linux-gnu";
        return families.stream()
                .flatMap(family -> Stream.of(
                                "include",
                                "include/" + family.folderName,
                                "include/" + family.folderName + "-" + ARCHITECTURE,
                                "include/" + triplet + "/" + family.folderName,
                                "lib/" + triplet + "/" + family.folderName + "/include")
                        .map(prefix::resolve)
                        .flatMap(folder -> in(folder, List.of(folder)).stream())
                        .filter(found -> found.family == family));
    }

    private static Optional<MpiHeaders> in(Path folder, List<Path> folders) {
        Path file = folder.resolve("mpi.h");
        return Files.isRegularFile(file)
                ? MpiFamily.ofHeader(file).map(family -> new MpiHeaders(family, file, folders))
                : Optional.empty();
    }
}
