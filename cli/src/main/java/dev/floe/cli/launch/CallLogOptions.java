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
            names = "--strict",
            description = "Check the job's calls against the MPI standard, and exit 1 for a mistake.")
    boolean strict;

    @Option(
            names = "--findings",
            paramLabel = "FILE",
            description = "Do the same, and write the findings there as JSON.")
    @Nullable
    Path findings;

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

    /** Makes the folder for the logs, if an option asks for them. */
    Optional<LoggedCalls> open(String id, boolean onlyPrints, PrintWriter err) {
        if (limit < MIN_LIMIT || limit > MAX_LIMIT)
            throw new FloeException("--log-limit is out of range. Give a size from 64KiB to 64GiB");
        boolean checks = strict || findings != null;
        if (checks && onlyPrints)
            throw new FloeException(
                    "--strict needs a job to run. Put 'floe watch --strict' before the script instead of --print-env");
        if (checks && WatchLaunch.isOneOfSeveralRanks())
            throw new FloeException(
                    "--strict must see the whole job. Put 'floe watch' before the launcher, not after it");
        if (record == null && !checks) return Optional.empty();
        return Optional.of(new LoggedCalls(id, record, limit, checks ? new StrictReport(findings, err) : null, err));
    }
}
