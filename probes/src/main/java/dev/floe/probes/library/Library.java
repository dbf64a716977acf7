package dev.floe.probes.library;

import java.util.List;
import java.util.Locale;

/** The native libraries that Floe can ask about themselves. */
public enum Library {
    UCX("UCX", "UCX_", "libucp.so.0"),
    OMPI("Open MPI", "OMPI_MCA_", "libmpi.so.80 libmpi.so.40 libmpi.so.20"),
    MPICH("MPICH", "MPIR_CVAR_ MPIR_PARAM_ MPICH_", "libmpi.so.12 libmpich.so.12 libmpi_abi.so.1 libmpi_abi.so.0"),
    OFI("libfabric", "FI_", "libfabric.so.1");

    private final String title;
    private final String environmentPrefixes;
    private final String fileNames;

    Library(String title, String environmentPrefixes, String fileNames) {
        this.title = title;
        this.environmentPrefixes = environmentPrefixes;
        this.fileNames = fileNames;
    }

    /** The name that users type after {@code --of}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String title() {
        return title;
    }

    /** How the names of its environment variables begin, the strongest spelling first. */
    public List<String> environmentPrefixes() {
        return List.of(environmentPrefixes.split(" "));
    }

    public boolean reads(String environmentName) {
        return environmentPrefixes().stream().anyMatch(environmentName::startsWith);
    }

    List<String> fileNames() {
        return List.of(fileNames.split(" "));
    }
}
