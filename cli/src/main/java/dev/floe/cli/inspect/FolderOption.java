package dev.floe.cli.inspect;

import dev.floe.probes.process.LocalSource;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the state files are. */
final class FolderOption {
    @Option(names = "--state-dir", paramLabel = "DIR", description = "The folder of state files, instead of FLOE_DIR.")
    @Nullable
    Path path;

    LocalSource source() {
        return path == null ? LocalSource.standard() : new LocalSource(path.toAbsolutePath());
    }
}
