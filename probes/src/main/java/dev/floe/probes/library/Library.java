package dev.floe.probes.library;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The native libraries that Floe can ask about themselves. */
public enum Library {
    UCX("UCX", "UCX_", "libucp.so.0"),
    OMPI("Open MPI", "OMPI_MCA_", "libmpi.so.80 libmpi.so.40 libmpi.so.20"),
    MPICH("MPICH", "MPIR_CVAR_ MPIR_PARAM_ MPICH_", "libmpi.so.12 libmpich.so.12 libmpi_abi.so.1 libmpi_abi.so.0"),
    OFI("libfabric", "FI_", "libfabric.so.1");

    private static final Pattern SET_BY_LAUNCHERS =
            Pattern.compile("OMPI_MCA_((orte|ess|pmix|plm|ras|rmaps|hwloc)(_.*)?"
                    + "|num_procs|num_restarts|mca_base_env_list_internal|initial_wdir|cpu_type|PREFIXES|shmem_RUNTIME_QUERY_hint|mpi_oversubscribe|ompi_bound_at_launch)"
                    + "|MPIR_CVAR_(CH3_)?(INTERFACE_HOSTNAME|ENABLE_GPU)");
    private static final Pattern NO_SETTING =
            Pattern.compile("(UCX|MPICH|FI)_(HOME|DIR|ROOT|PATH|PREFIX|BASE|VER|VERSION|BIN|LIBS?|LIBDIR"
                    + "|INC|INCDIR|INCLUDE|CC|CXX|FC|F77|F90|INSTALL\\w*|CONFIG_DIR)");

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

    /** Whether a launcher puts this variable into its ranks' environment. */
    public static boolean isSetByLaunchers(String environmentName) {
        return SET_BY_LAUNCHERS.matcher(environmentName).matches();
    }

    /** Whether it only looks like a library's variable, as {@code UCX_HOME} does. */
    public static boolean isNoSetting(String environmentName) {
        return NO_SETTING.matcher(environmentName).matches();
    }

    List<String> fileNames() {
        return List.of(fileNames.split(" "));
    }
}
