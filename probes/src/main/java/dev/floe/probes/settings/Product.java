package dev.floe.probes.settings;

import dev.floe.engine.variable.Settings;
import dev.floe.probes.library.Library;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whom a setting is meant for. */
enum Product {
    FLOE(null),
    UCX(Library.UCX),
    OMPI(Library.OMPI),
    MPICH(Library.MPICH),
    OFI(Library.OFI);

    private final @Nullable Library library;

    Product(@Nullable Library library) {
        this.library = library;
    }

    static Optional<Product> reading(String environmentName) {
        return Stream.of(values())
                .filter(product -> product.reads(environmentName))
                .findFirst();
    }

    Optional<Library> library() {
        return Optional.ofNullable(library);
    }

    String title() {
        return library == null ? "Floe" : library.title();
    }

    /** What an environment variable has in front of the name that files and {@code --mca} use. */
    String mcaPrefix() {
        return switch (this) {
            case FLOE -> Settings.ENVIRONMENT_PREFIX;
            case OMPI -> "OMPI_MCA_";
            case UCX, MPICH, OFI -> "";
        };
    }

    private boolean reads(String environmentName) {
        return library == null ? environmentName.startsWith(mcaPrefix()) : library.reads(environmentName);
    }
}
