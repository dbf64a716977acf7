package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.OwnFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Class paths, as the {@code java} command reads them. */
final class ClassPath {
    private ClassPath() {}

    static List<Path> parse(String classPath) {
        List<Path> entries = new ArrayList<>();
        for (String text : classPath.split(File.pathSeparator, -1)) {
            Path entry = Path.of(text).toAbsolutePath();
            Path folder = entry.getParent();
            if (entry.endsWith("*") && folder != null) entries.addAll(jarsIn(folder));
            else entries.add(entry.endsWith(".") && folder != null ? folder : entry);
        }
        return entries;
    }

    private static List<Path> jarsIn(Path folder) {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String join(List<Path> entries) {
        return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    /** Puts the engine first, so that the ranks and the tools that read them are of one release. */
    static List<Path> withEngine(List<Path> entries) {
        List<Path> whole = new ArrayList<>(entries);
        whole.addFirst(OwnFiles.codeOf(FloeException.class));
        return whole;
    }

    static boolean holds(List<Path> entries, String resource) {
        try {
            URL[] urls = new URL[entries.size()];
            for (int i = 0; i < urls.length; i++)
                urls[i] = entries.get(i).toUri().toURL();
            try (URLClassLoader loader = new URLClassLoader(urls, null)) {
                return loader.findResource(resource) != null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
