package dev.floe.cli.recording;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.engine.api.FloeException;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.report.Inputs;
import dev.floe.recordings.report.MergedJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** The parameters of a command that reads recordings. */
final class RecordingOptions {
    @Parameters(paramLabel = "FILE|DIR", description = "Recordings, a folder of them, or a snapshot.")
    List<Path> given = new ArrayList<>();

    /** Reads them, or the shell's current snapshot. {@code output} is a file that the command will write. */
    MergedJob read(@Nullable Path output, PrintWriter err) throws IOException {
        List<Path> paths = given;
        String current = TargetOptions.CURRENT.orElse("").replaceFirst(":\\d+$", "");
        if (paths.isEmpty() && Files.isRegularFile(Path.of(current))) paths = List.of(Path.of(current));
        if (paths.isEmpty())
            throw new FloeException(
                    "give a recording, a folder of them or a snapshot. 'floe record' takes one of a live job.");
        List<EventSource> sources = Inputs.open(paths);
        for (EventSource source : sources) {
            Path input = Path.of(source.name());
            if (output != null && Files.exists(output) && Files.exists(input) && Files.isSameFile(input, output)) {
                throw new FloeException(output + " is one of the files to read. Choose another name for the result.");
            }
        }
        try (ProgressBar bar = new ProgressBar(err, "reading")) {
            return MergedJob.read(sources, bar);
        }
    }
}
