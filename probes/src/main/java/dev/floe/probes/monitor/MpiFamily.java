package dev.floe.probes.monitor;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MPIs that share an ABI, so that one monitor serves them. */
public enum MpiFamily {
    OPEN_MPI("Open MPI", "libopenmpi-dev or openmpi-devel", "openmpi"),
    MPICH("MPICH", "libmpich-dev or mpich-devel", "mpich");

    private static final Pattern LIBRARY =
            Pattern.compile("libmpi(ch|_(gnu|cray|intel|nvidia|aocc|amd)\\w*)?\\.so\\.(\\d+).*");

    final String title;
    final String packages;
    final String folderName;

    MpiFamily(String title, String packages, String folderName) {
        this.title = title;
        this.packages = packages;
        this.folderName = folderName;
    }

    /** MPICH and its relatives have agreed on the version 12. */
    static Optional<MpiFamily> ofLibrary(String fileName) {
        Matcher name = LIBRARY.matcher(fileName);
        if (!name.matches()) return Optional.empty();
        return Optional.of(name.group(1) != null || List.of("0", "12").contains(name.group(3)) ? MPICH : OPEN_MPI);
    }

    /** @param launcher with links resolved */
    static Optional<MpiFamily> ofLauncher(Path launcher) {
        String name = String.valueOf(launcher.getFileName());
        if (name.matches("orterun|prterun|prte")) return Optional.of(OPEN_MPI);
        if (name.contains("hydra")) return Optional.of(MPICH);
        if (!name.matches("mpirun.*|mpiexec.*")) return Optional.empty();
        return Optional.of(Files.exists(launcher.resolveSibling("ompi_info")) ? OPEN_MPI : MPICH);
    }

    static Optional<MpiFamily> ofHeader(Path header) {
        try {
            String text = Files.readString(header, StandardCharsets.ISO_8859_1);
            if (text.contains("#define OPEN_MPI")) return Optional.of(OPEN_MPI);
            return text.contains("MPICH") ? Optional.of(MPICH) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
