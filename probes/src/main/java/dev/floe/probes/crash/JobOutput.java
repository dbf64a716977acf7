package dev.floe.probes.crash;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.crash.text.Decoding;
import dev.floe.probes.symbols.Elf;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a job's output in its folder, among its programs, sources and data. */
public final class JobOutput {
    private static final int MAX_DEPTH = 4;
    private static final int MAX_FILES = 20_000;
    private static final int SAMPLE = 512;
    private static final Pattern NOT_OUTPUT = Pattern.compile(
            "(?i).*\\.(?:[ch](?:c|pp|xx)?|cu|f(?:or|\\d\\d)?|py|jl|java|sh|sbatch|slurm|pbs|cmake|md|rst|tex|ipynb|tar(?:\\.gz)?|tgz)|(?:GNU)?makefile|readme.*|CMakeLists.txt");

    private JobOutput() {}

    /** The logs and core dumps, in the order of their names. Hidden files and folders are left out. */
    public static List<Path> in(Path folder) {
        List<Path> files = new ArrayList<>();
        collect(folder, MAX_DEPTH, files);
        if (files.isEmpty()) throw new FloeException("there is no log or core dump in the folder " + folder);
        return files;
    }

    private static void collect(Path folder, int depth, List<Path> files) {
        List<Path> entries;
        try (Stream<Path> listed = Files.list(folder)) {
            entries = listed.sorted().toList();
        } catch (IOException e) {
            throw new FloeException("cannot read " + folder + ": " + Text.reason(e), e);
        }
        for (Path entry : entries) {
            String name = entry.getFileName().toString();
            if (name.startsWith(".")) continue;
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                if (depth > 1 && Files.isReadable(entry)) collect(entry, depth - 1, files);
            } else if (Files.isRegularFile(entry) && !NOT_OUTPUT.matcher(name).matches() && isOutput(entry)) {
                files.add(entry);
            }
            if (files.size() > MAX_FILES)
                throw new FloeException(folder + " holds more than " + MAX_FILES + " files; name the job's logs");
        }
    }

    private static boolean isOutput(Path file) {
        // Reading it then says what is wrong.
        if (!Files.isReadable(file)) return true;
        try (InputStream in = Files.newInputStream(file)) {
            if (Elf.of(file) == Elf.CORE) return true;
            char[] head = new char[SAMPLE];
            String text = new String(head, 0, Math.max(0, Decoding.open(in).read(head)));
            long binary = text.chars().filter(c -> c < '\b' || c == '\ufffd').count();
            return !text.startsWith("#!") && binary * 10 <= text.length();
        } catch (IOException _) {
            // An archive, a picture or a program.
            return false;
        }
    }
}
