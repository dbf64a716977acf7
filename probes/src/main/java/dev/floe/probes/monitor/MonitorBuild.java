package dev.floe.probes.monitor;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.probes.os.OwnFiles;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Compiles the monitor for one MPI, once. */
public final class MonitorBuild {
    public static final String FILE_NAME = "libfloe-monitor.so";

    static final List<String> LANGUAGE = List.of("-std=c11", "-D_GNU_SOURCE", "-pthread");

    /** The monitor is not linked to MPI or to anything else that every shell and launcher would then have to load. */
    private static final List<String> LIBRARY = List.of(
            "-O2",
            // A wide load of two fresh stores waits for all earlier ones, and so for the message's cache line.
            "-fno-tree-vectorize",
            "-fno-tree-slp-vectorize",
            // Where in a cache line a wrapper begins changes its cost by a fifth.
            "-falign-functions=64",
            "-fPIC",
            "-shared",
            "-fvisibility=hidden",
            "-funwind-tables",
            "-static-libgcc",
            "-Wl,-Bsymbolic-functions");

    private static final int KEPT_BUILDS = 32;

    private final MpiHeaders headers;
    private final Program compiler;
    private final List<String> extraFlags;

    /** Throws a {@link FloeException} if there is no compiler. */
    public MonitorBuild(MpiHeaders headers, List<String> extraFlags) {
        this.headers = headers;
        this.extraFlags = extraFlags;
        // On some machines cc is a wrapper that links MPI in.
        compiler = Program.find("gcc", "clang", "cc")
                .orElseThrow(
                        () -> new FloeException(
                                "the monitor needs a C compiler, and there is no gcc, clang or cc on the PATH. Install one, or load its module"));
    }

    /**
     * Gives the library, from the cache if it is there. It appears there whole or not at all.
     *
     * @param beforeBuilding runs if this is the first use
     */
    public Path libraryIn(Path cache, Runnable beforeBuilding) {
        try {
            Path folder = cache.resolve(key());
            Path library = folder.resolve(FILE_NAME);
            if (library.toFile().length() > 0) return library;
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try (FileChannel lock =
                    FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                awaitTurn(lock);
                if (library.toFile().length() > 0) return library;
                build(library, Files.createTempDirectory(folder, "draft-"), beforeBuilding);
            }
            prune(cache);
            return library;
        } catch (IOException e) {
            String cause = e instanceof AccessDeniedException ? "no permission for " + e.getMessage() : e.getMessage();
            throw new FloeException(
                    "the monitor cannot be built in " + cache + " (" + cause
                            + "). Free some space, or set XDG_CACHE_HOME to a folder that you can write",
                    e);
        }
    }

    private static void awaitTurn(FileChannel lock) {
        try {
            lock.lock();
        } catch (IOException _) {
            // Some network file systems have no locks. Each user then builds its own draft, which only takes longer.
        }
    }

    // Home folders are shared between machines, whose compilers and C libraries differ.
    private String key() throws IOException {
        StringBuilder inputs = new StringBuilder(System.getProperty("os.arch") + extraFlags + headers.folders());
        for (Path file : List.of(
                compiler.path(),
                headers.file(),
                OwnFiles.codeOf(MonitorBuild.class),
                OwnFiles.codeOf(TableSchema.class))) {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            inputs.append(file)
                    .append(attributes.size())
                    .append(attributes.lastModifiedTime().toMillis());
        }
        CRC32 checksum = new CRC32();
        checksum.update(inputs.toString().getBytes(StandardCharsets.UTF_8));
        return Long.toHexString(checksum.getValue())
                + Integer.toHexString(inputs.toString().hashCode());
    }

    private void build(Path library, Path draft, Runnable beforeBuilding) throws IOException {
        try {
            writeSource(draft);
            beforeBuilding.run();
            Path made = draft.resolve(FILE_NAME);
            compile(
                    made,
                    Stream.of(
                                    LIBRARY,
                                    extraFlags,
                                    List.of(draft.resolve(MonitorSource.MAIN).toString(), "-ldl"))
                            .flatMap(List::stream)
                            .toList());
            try (FileChannel written = FileChannel.open(made)) {
                // A library that a crash has cut short would break every program that it is preloaded into.
                written.force(true);
            }
            Files.move(made, library, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            FloeDirectory.removeTree(draft);
        }
    }

    void writeSource(Path folder) throws IOException {
        Path header = folder.resolve("mpi.i");
        compile(header, List.of("-E", "-x", "c", headers.file().toString()));
        MonitorSource.write(folder, Files.readString(header, StandardCharsets.ISO_8859_1));
    }

    List<String> includeFlags() {
        return headers.folders().stream()
                .flatMap(folder -> Stream.of("-isystem", folder.toString()))
                .toList();
    }

    private void compile(Path output, List<String> arguments) throws IOException {
        List<String> all = Stream.of(LANGUAGE, includeFlags(), List.of("-o", output.toString()), arguments)
                .flatMap(List::stream)
                .toList();
        List<String> said = compiler.run(all, List.of());
        // A compiler removes its output when it fails.
        if (output.toFile().length() > 0) return;
        String first = said.stream()
                .filter(line -> line.contains("error") || line.contains("undefined") || line.contains("No space"))
                .findFirst()
                .orElse(said.isEmpty() ? "it said nothing" : said.getFirst());
        if (first.contains("No space") || first.contains("quota")) throw new IOException(first);
        throw new FloeException(compiler.path() + " cannot compile the monitor with " + headers.file() + " ("
                + first.strip() + "). Check that it compiles C, or put another gcc first on the PATH");
    }

    private static void prune(Path cache) throws IOException {
        try (Stream<Path> builds = Files.list(cache)) {
            List<Path> old = builds.sorted(Comparator.comparingLong(
                                    (Path build) -> build.toFile().lastModified())
                            .reversed())
                    .skip(KEPT_BUILDS)
                    .toList();
            for (Path build : old) FloeDirectory.removeTree(build);
        }
    }
}
