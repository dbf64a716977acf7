package dev.floe.engine.fault.report;

import dev.floe.engine.text.Text;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Finds the source file of a frame.
 *
 * @param places folders and archives that hold package trees, single source files, and class path entries
 */
public record SourceFinder(List<String> places) {
    private static final int LINES_AROUND = 3;
    private static final int WIDEST_LINE = 200;
    private static final byte[] NOTHING = {};

    /** Where this process's sources may be. */
    public static SourceFinder ofThisProcess() {
        String all = String.join(
                File.pathSeparator,
                ReportVariables.SOURCE_PATH.get(),
                System.getProperty("floe.source", ""),
                System.getProperty("jdk.launcher.sourcefile", ""),
                System.getProperty("user.dir"),
                System.getProperty("jdk.module.path", ""),
                System.getProperty("java.class.path", ""));
        List<String> places = new ArrayList<>();
        for (String place : all.split(File.pathSeparator, -1)) {
            if (!place.isEmpty()) places.add(new File(place).getAbsolutePath());
        }
        return new SourceFinder(places);
    }

    /** The path of a frame's source within a package tree, such as {@code com/acme/App.java}. */
    public static String pathOf(StackTraceElement frame) {
        String type = frame.getClassName();
        return type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/') + frame.getFileName();
    }

    /** The lines of a frame's source file; none when it is not found. */
    public List<String> lines(StackTraceElement frame) {
        String file = frame.getFileName();
        return file == null || file.contains("/") ? List.of() : decode(find(pathOf(frame)));
    }

    /** The content of a file within a package tree, be it a source or a class; empty when it is not found. */
    public byte[] find(String path) {
        for (String place : places) {
            try {
                for (Path root : rootsAround(Path.of(place))) {
                    byte[] content = read(root, path);
                    if (content.length > 0) return content;
                }
            } catch (IOException | InvalidPathException _) {
                // A place that cannot be read holds nothing; the next one may.
            }
        }
        return NOTHING;
    }

    /** The lines around one, with an arrow at it; none when the file is too short to be the right one. */
    public static List<String> excerpt(List<String> lines, int line) {
        List<String> excerpt = new ArrayList<>();
        if (line < 1 || line > lines.size()) return excerpt;
        int last = Math.min(lines.size(), line + LINES_AROUND);
        for (int number = Math.max(1, line - LINES_AROUND); number <= last; number++) {
            String text = lines.get(number - 1).replace("\t", "    ");
            if (text.length() > WIDEST_LINE) text = text.substring(0, WIDEST_LINE) + "...";
            String padding = " "
                    .repeat(Integer.toString(last).length()
                            - Integer.toString(number).length());
            excerpt.add(((number == line ? "-> " : "   ") + padding + number + " | " + text).stripTrailing());
        }
        return excerpt;
    }

    /** Reads a source file. Bytes that are not UTF-8 do not cost the excerpt. */
    public static List<String> decode(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList();
    }

    // Maven and Gradle keep sources beside a folder named target or build, and repositories beside the jar.
    private static Set<Path> rootsAround(Path place) {
        Set<Path> roots = new LinkedHashSet<>(List.of(place));
        String name = place.toString();
        if (name.endsWith(".jar")) roots.add(Path.of(name.substring(0, name.length() - 4) + "-sources.jar"));
        if (name.endsWith(".java")) roots.add(place.resolveSibling("."));
        List<Path> projects = new ArrayList<>(List.of(place));
        for (Path folder = place; folder != null; folder = folder.getParent()) {
            if (folder.endsWith("target") || folder.endsWith("build")) projects.add(folder.resolveSibling("."));
        }
        for (Path project : projects) {
            for (String tree : List.of("src/main/java", "src/test/java", "src")) roots.add(project.resolve(tree));
        }
        return roots;
    }

    private static byte[] read(Path root, String path) throws IOException {
        if (Files.isDirectory(root)) {
            Path file = root.resolve(path);
            return Files.isRegularFile(file) ? Files.readAllBytes(file) : NOTHING;
        }
        if (!Files.isRegularFile(root)) return NOTHING;
        if (root.toString().endsWith(".java")) {
            return root.endsWith(Text.fileName(path)) ? Files.readAllBytes(root) : NOTHING;
        }
        try (ZipFile archive = new ZipFile(root.toFile())) {
            ZipEntry entry = archive.getEntry(path);
            // Floe's own jars keep their sources where a user's javac does not look.
            if (entry == null) entry = archive.getEntry("META-INF/floe/sources/" + path);
            if (entry == null) return NOTHING;
            try (InputStream source = archive.getInputStream(entry)) {
                return source.readAllBytes();
            }
        }
    }
}
