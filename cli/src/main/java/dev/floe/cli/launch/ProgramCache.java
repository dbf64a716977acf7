package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.JobIdentity;
import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Compiled programs, found by content. The main file and the settings name a <em>recipe</em>: the source root, the
 * main class and every other file that the compiler read. Those files' contents then name the classes, which never
 * change, so that an edit cannot disturb a running job and ranks that compile at once cannot disturb each other.
 */
final class ProgramCache {
    private static final Duration KEEP_UNUSED = Duration.ofDays(60);

    private final Path folder;

    ProgramCache(Path folder) {
        this.folder = folder;
    }

    static ProgramCache ofUser() throws IOException {
        Path usual = OwnFiles.cache("programs");
        if (usual.isAbsolute() && isOwn(usual)) return new ProgramCache(usual);
        Path spare = Path.of(System.getProperty("java.io.tmpdir"), "floe-programs-" + uid(Path.of("/proc/self/.")));
        if (isOwn(spare)) return new ProgramCache(spare);
        throw new FloeException("cannot keep compiled programs in " + usual + " or " + spare
                + ". Set XDG_CACHE_HOME to a folder of your own");
    }

    private static boolean isOwn(Path folder) {
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return Files.isWritable(folder) && uid(folder).equals(uid(Path.of("/proc/self/.")));
        } catch (IOException e) {
            return false;
        }
    }

    private static Object uid(Path file) throws IOException {
        return Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    }

    Path folder() {
        return folder;
    }

    CompiledSource compiled(Path given, List<Path> classPath, List<String> jvmOptions) throws IOException {
        Path source = given.toAbsolutePath();
        List<String> options = SourceCompiler.optionsFrom(jvmOptions);
        Path recipe = folder.resolve(recipeKey(source, classPath, options) + ".recipe");
        Optional<CompiledSource> known = lookUp(recipe, source);
        if (known.isPresent()) return known.get();
        FloeDirectory.removeOlderThan(folder, KEEP_UNUSED);
        Path draft = Files.createDirectory(folder.resolve(JobIdentity.newId() + ".draft"));
        try {
            return store(recipe, source, new SourceCompiler(given, classPath, options).compileTo(draft));
        } finally {
            FloeDirectory.removeTree(draft);
        }
    }

    private Optional<CompiledSource> lookUp(Path recipe, Path source) throws IOException {
        if (!Files.exists(recipe)) return Optional.empty();
        List<String> lines = Files.readAllLines(recipe);
        if (lines.size() < 2) return Optional.empty();
        Path root = source.resolveSibling(lines.get(0)).normalize();
        List<byte[]> contents = new ArrayList<>();
        for (String input : lines.subList(2, lines.size())) {
            if (!Files.isReadable(root.resolve(input))) return Optional.empty();
            contents.add(Files.readAllBytes(root.resolve(input)));
        }
        Path classes = classesOf(recipe, contents);
        if (!Files.isDirectory(classes)) return Optional.empty();
        for (Path used : List.of(recipe, classes)) Files.setLastModifiedTime(used, FileTime.from(Instant.now()));
        return Optional.of(new CompiledSource(classes, lines.get(1), root));
    }

    private CompiledSource store(Path recipe, Path source, SourceCompiler.Result result) throws IOException {
        CompiledSource made = result.compiled();
        Path root = made.sourceRoot();
        Path classes = classesOf(recipe, List.copyOf(result.inputs().values()));
        try {
            Files.move(made.classes(), classes, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException e) {
            boolean anotherWasQuicker = Files.isDirectory(classes);
            if (!anotherWasQuicker) throw e;
        }
        List<String> lines = new ArrayList<>();
        lines.add("./" + source.resolveSibling("").normalize().relativize(root));
        lines.add(made.mainClass());
        for (Path input : result.inputs().keySet()) {
            lines.add((input.startsWith(root) ? root.relativize(input) : input).toString());
        }
        Path draft = Files.write(folder.resolve(JobIdentity.newId() + ".draft"), lines);
        Files.move(draft, recipe, StandardCopyOption.ATOMIC_MOVE);
        return new CompiledSource(classes, made.mainClass(), root);
    }

    private static String recipeKey(Path source, List<Path> classPath, List<String> options) throws IOException {
        StringBuilder settings = new StringBuilder().append(Runtime.version()).append(options);
        settings.append(source.getFileName());
        for (Path entry : classPath) {
            settings.append('\n').append(entry);
            if (Files.isRegularFile(entry)) {
                settings.append(Files.size(entry))
                        .append(' ')
                        .append(Files.getLastModifiedTime(entry).toMillis());
            }
        }
        return digest(settings.toString(), List.of(Files.readAllBytes(source)));
    }

    private Path classesOf(Path recipe, List<byte[]> contents) {
        return folder.resolve(digest(recipe.toString(), contents));
    }

    private static String digest(String heading, List<byte[]> contents) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(heading.getBytes(StandardCharsets.UTF_8));
            for (byte[] content : contents) {
                digest.update(("\n" + content.length + "\n").getBytes(StandardCharsets.UTF_8));
                digest.update(content);
            }
            return HexFormat.of().formatHex(digest.digest(), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
