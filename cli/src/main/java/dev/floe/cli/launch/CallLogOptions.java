package dev.floe.cli.launch;

import dev.floe.cli.kit.SizeOption;
import dev.floe.engine.api.FloeException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of {@code floe watch} that have each rank log its calls. */
@Command
final class CallLogOptions {
    private static final long MIN_LIMIT = 64 << 10;
    private static final long MAX_LIMIT = 64L << 30;

    @Option(
            names = "--record",
            paramLabel = "DIR",
            description =
                    "Keep a log of each rank's calls there, for 'floe report' and 'trace'. All hosts must see it.")
    @Nullable
    Path record;

    @Option(
            names = "--log-limit",
            paramLabel = "SIZE",
            converter = SizeOption.class,
            description = "The size at which a rank's log ends. By default, 1GiB.")
    long limit = 1L << 30;

    Optional<Supervision> supervision(String id, boolean onlyPrints, PrintWriter err) {
        if (limit < MIN_LIMIT || limit > MAX_LIMIT)
            throw new FloeException("--log-limit is out of range. Give a size from 64KiB to 64GiB");
        if (record == null) return Optional.empty();
        return Optional.of(new LoggedCalls(id, record, limit, err));
    }
}
