package dev.floe.probes.monitor;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the words of a job's command line say about its MPI. */
public final class JobCommand {
    private static final Pattern NEEDED = Pattern.compile("\\s*(\\S+) => (?:(/.*) \\(0x\\p{XDigit}+\\)|not found)");
    private static final Pattern NOT_A_RANK = Pattern.compile(
            "(mpirun|mpiexec|orterun|prte|srun|aprun|env|time|timeout|nice|numactl|taskset|(ba|da|z)?sh)([.-].*|run)?");

    /** Names that only the code of an MPI has. */
    private static final List<String> MPI_INSIDES = List.of("MPIR_CVAR_", "mca_base_var");

    private static final int MAX_PROGRAMS = 8;
    private static final int SEARCH_BYTES = 1 << 20;

    /** An MPI that the job seems to use, and the folder near which its headers should be. */
    record Clue(MpiFamily family, Optional<Path> folder) {}

    private final List<Path> programs;
    private final Map<Path, List<String>> neededBy = new HashMap<>();

    public JobCommand(List<String> words) {
        programs = words.stream()
                .flatMap(word -> executable(word).stream())
                .distinct()
                .limit(MAX_PROGRAMS)
                .toList();
    }

    /** The file that a word would run, with links resolved. Launchers also look in the current folder. */
    public static Optional<Path> executable(String word) {
        try {
            Optional<Path> onPath =
                    word.contains("/") ? Optional.empty() : Program.find(word).map(Program::path);
            Path file = onPath.orElse(Path.of(word));
            return Files.isRegularFile(file) && Files.isExecutable(file)
                    ? Optional.of(file.toRealPath())
                    : Optional.empty();
        } catch (IOException | InvalidPathException _) {
            return Optional.empty();
        }
    }

    /** The programs that it names, launchers included. */
    List<Path> programs() {
        return programs;
    }

    /** Whether it names a program that is linked to UCP, and none that is linked to an MPI. */
    public boolean callsUcpItself() {
        return ranks().stream().noneMatch(program -> linkedMpi(program).isPresent())
                && ranks().stream()
                        .flatMap(program -> needed(program).stream())
                        .anyMatch(line -> line.contains("libucp.so"))
                && ranks().stream().noneMatch(JobCommand::holdsMpi);
    }

    /** The MPI of the launcher that it names. */
    public Optional<MpiFamily> launcher() {
        return launcherClue().map(Clue::family);
    }

    private List<Path> ranks() {
        return programs.stream()
                .filter(program -> !NOT_A_RANK
                        .matcher(String.valueOf(program.getFileName()))
                        .matches())
                .toList();
    }

    /** The library that its program is linked to, or else its launcher's MPI. Throws if the MPI is linked statically. */
    Optional<Clue> clue() {
        List<Path> ranks = ranks();
        for (Path program : ranks) {
            Optional<Clue> linked = linkedMpi(program);
            if (linked.isPresent()) return linked;
        }
        for (Path program : ranks) {
            if (holdsMpi(program))
                throw new FloeException(
                        program
                                + " has its MPI linked in statically, where the monitor cannot reach it. Link it with the shared library");
        }
        return launcherClue();
    }

    private Optional<Clue> launcherClue() {
        return programs.stream()
                .flatMap(program ->
                        MpiFamily.ofLauncher(program)
                                .map(family -> new Clue(family, Optional.ofNullable(program.getParent())))
                                .stream())
                .findFirst();
    }

    /** What ldd says of a program. */
    private List<String> needed(Path program) {
        return neededBy.computeIfAbsent(program, _ -> {
            Optional<Program> ldd = Program.find("ldd");
            try {
                return ldd.isEmpty() ? List.of() : ldd.get().run(List.of(program.toString()), List.of());
            } catch (IOException _) {
                return List.of();
            }
        });
    }

    private Optional<Clue> linkedMpi(Path program) {
        try {
            for (String line : needed(program)) {
                Matcher needed = NEEDED.matcher(line);
                Optional<MpiFamily> family = needed.matches() ? MpiFamily.ofLibrary(needed.group(1)) : Optional.empty();
                if (family.isEmpty()) continue;
                // A launcher may put its own libraries within reach.
                Path folder = needed.group(2) == null
                        ? null
                        : Path.of(needed.group(2)).toRealPath().getParent();
                return Optional.of(new Clue(family.get(), Optional.ofNullable(folder)));
            }
        } catch (IOException | InvalidPathException _) {
            // Other clues remain.
        }
        return Optional.empty();
    }

    private static boolean holdsMpi(Path program) {
        if (String.valueOf(program.getFileName()).startsWith("python")) return false;
        try (InputStream in = Files.newInputStream(program)) {
            String text = new String(in.readNBytes(SEARCH_BYTES), StandardCharsets.ISO_8859_1);
            if (!text.startsWith("\177ELF")) return false;
            // Each name is there many times, so one that is cut between two pieces does not matter.
            while (!text.isEmpty() && MPI_INSIDES.stream().noneMatch(text::contains))
                text = new String(in.readNBytes(SEARCH_BYTES), StandardCharsets.ISO_8859_1);
            return !text.isEmpty();
        } catch (IOException _) {
            return false;
        }
    }
}
