package dev.floe.tui;

import dev.floe.probes.model.ProcessState;
import dev.floe.tui.draw.TerminalAbilities;
import dev.floe.tui.view.Tab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How {@code top} starts.
 *
 * @param jobId the job to open; empty for the only one, or else the list
 * @param prefix where native libraries are installed, if not in the usual places
 * @param debugger runs a debugger on a rank while it has the terminal, and gives its complaint or nothing
 */
public record Settings(
        String jobId,
        OptionalInt rank,
        Tab tab,
        Duration interval,
        boolean readOnly,
        boolean mouse,
        TerminalAbilities look,
        @Nullable Path prefix,
        Function<ProcessState, String> debugger) {}
