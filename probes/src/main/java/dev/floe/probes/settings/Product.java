package dev.floe.probes.settings;

import dev.floe.engine.variable.Settings;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.PrrteReport;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whom a setting is meant for. */
enum Product {
    FLOE(null, Settings.ENVIRONMENT_PREFIX),
    UCX(Library.UCX, ""),
    OMPI(Library.OMPI, "OMPI_MCA_"),
    MPICH(Library.MPICH, ""),
    OFI(Library.OFI, ""),
    PRRTE(Library.OMPI, PrrteReport.PRRTE_PREFIX),
    PMIX(Library.OMPI, PrrteReport.PMIX_PREFIX);

    private final @Nullable Library library;
    private final String mcaPrefix;

    Product(@Nullable Library library, String mcaPrefix) {
        this.library = library;
        this.mcaPrefix = mcaPrefix;
    }

    static Optional<Product> reading(String environmentName) {
        return Stream.of(values())
                .filter(product -> product.reads(environmentName))
                .findFirst();
    }

    Optional<Library> library() {
        return Optional.ofNullable(library);
    }

    /** Whether it is a part of Open MPI 5's {@code mpirun}. */
    boolean isLaunchers() {
        return this == PRRTE || this == PMIX;
    }

    String title() {
        return switch (this) {
            case PRRTE -> "PRRTE";
            case PMIX -> "PMIx";
            default -> library == null ? "Floe" : library.title();
        };
    }

    /** What an environment variable has in front of the name that files and {@code --mca} use. */
    String mcaPrefix() {
        return mcaPrefix;
    }

    boolean reads(String environmentName) {
        if (library == null || !mcaPrefix().isEmpty()) return environmentName.startsWith(mcaPrefix());
        return library.reads(environmentName);
    }
}
