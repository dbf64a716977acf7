package dev.floe.probes.library;

import dev.floe.engine.api.FloeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One installed copy of a library. */
public record Installation(Library library, Path file) {
    private static final String TRIPLET = System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
    private static final List<String> LIBRARY_FOLDERS =
            List.of("lib", "lib64", "lib/" + TRIPLET, "lib64/openmpi/lib", "lib64/mpich/lib");

    /**
     * Finds the copy under a prefix, or with no prefix the one that the user's programs would most likely load.
     *
     * @param prefix an installation prefix, a folder of libraries, or the library's own file
     */
    public static Optional<Installation> find(Library library, @Nullable Path prefix) {
        if (prefix != null && Files.isRegularFile(prefix)) {
            String name = String.valueOf(prefix.getFileName());
            return library.fileNames().stream()
                    .filter(known -> known.startsWith(name) || name.startsWith(known))
                    .findFirst()
                    .map(_ -> new Installation(library, prefix.toAbsolutePath().normalize()));
        }
        return folders(prefix).stream().flatMap(folder -> in(folder, library)).findFirst();
    }

    /** The MPIs in the first folder that has any: those that the user's programs would load. */
    public static List<Installation> firstMpis(@Nullable Path prefix) {
        return folders(prefix).stream()
                .map(folder -> Stream.of(Library.OMPI, Library.MPICH)
                        .flatMap(mpi -> in(folder, mpi))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static Stream<Installation> in(Path folder, Library library) {
        return library.fileNames().stream()
                .map(folder::resolve)
                .filter(Files::isRegularFile)
                .limit(1)
                .map(file -> new Installation(library, file));
    }

    /** Like {@link #find}, but a missing library is an error that says where Floe looked. */
    public static Installation require(Library library, @Nullable Path prefix) {
        return find(library, prefix).orElseThrow(() -> new FloeException(notFound(library, prefix)));
    }

    /** One line that says where Floe looked. */
    public static String notFound(Library library, @Nullable Path prefix) {
        List<Path> folders = folders(prefix);
        String places = folders.isEmpty()
                ? prefix
                        + (prefix != null && Files.exists(prefix)
                                ? ", which is another file"
                                : ", which does not exist")
                : folders.stream().map(Path::toString).collect(Collectors.joining(", "));
        return library.title() + " not found: looked for " + String.join(", ", library.fileNames()) + " in " + places
                + ". Give its installation with --prefix DIR.";
    }

    public Path folder() {
        return Objects.requireNonNull(file.getParent());
    }

    /** The folder that holds {@code bin}, {@code etc} and {@code lib}. */
    public Path prefix() {
        Path lib = folder().endsWith(TRIPLET) ? folder().resolve("..") : folder();
        return lib.resolve("..").normalize();
    }

    /** The library of PRRTE, Open MPI 5's launcher, if this is an Open MPI that has one beside it. */
    public Optional<Path> prrte() {
        if (library != Library.OMPI) return Optional.empty();
        return Stream.of("libprrte.so.4", "libprrte.so.3")
                .map(folder()::resolve)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static List<Path> folders(@Nullable Path prefix) {
        List<Path> folders = new ArrayList<>();
        if (prefix != null) {
            folders.add(prefix);
            folders.addAll(under(prefix));
        } else {
            folders.addAll(searchPath("LD_LIBRARY_PATH"));
            searchPath("CONDA_PREFIX").forEach(environment -> folders.addAll(under(environment)));
            searchPath("PATH").stream()
                    .filter(bin -> bin.endsWith("bin") && bin.getNameCount() > 1)
                    .forEach(bin -> folders.addAll(under(bin.resolveSibling(""))));
            Stream.of("/usr/local", "/usr").forEach(system -> folders.addAll(under(Path.of(system))));
        }
        return folders.stream()
                .map(folder -> folder.toAbsolutePath().normalize())
                .distinct()
                .filter(Files::isDirectory)
                .toList();
    }

    private static List<Path> under(Path prefix) {
        return LIBRARY_FOLDERS.stream().map(prefix::resolve).toList();
    }

    /** The folders in a colon-separated environment variable. */
    private static List<Path> searchPath(String variable) {
        return Stream.of(System.getenv().getOrDefault(variable, "").split(":"))
                .filter(entry -> !entry.isEmpty())
                .map(Path::of)
                .toList();
    }
}
