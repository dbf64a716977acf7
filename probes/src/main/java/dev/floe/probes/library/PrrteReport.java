package dev.floe.probes.library;

import java.io.Serializable;

/**
 * The variables of PRRTE, which is the {@code mpirun} of Open MPI 5, and of the PMIx under it. Their names lack the
 * prefixes of the environment, {@link #PRRTE_PREFIX} and {@link #PMIX_PREFIX}. Neither has levels, so all are of level 1.
 */
public record PrrteReport(LibraryReport prrte, LibraryReport pmix) implements Serializable {
    public static final String PRRTE_PREFIX = "PRTE_MCA_";
    public static final String PMIX_PREFIX = "PMIX_MCA_";

    static boolean reads(String environmentName) {
        return environmentName.startsWith(PRRTE_PREFIX) || environmentName.startsWith(PMIX_PREFIX);
    }
}
