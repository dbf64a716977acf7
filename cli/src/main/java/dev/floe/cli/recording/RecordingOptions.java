package dev.floe.cli.recording;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.engine.api.FloeException;
import dev.floe.recordings.event.EventSource;
import dev.floe.recordings.profile.CallRecording;
import dev.floe.recordings.profile.Profiler;
import dev.floe.recordings.report.Inputs;
import dev.floe.recordings.report.MergedJob;
import dev.floe.recordings.report.Report;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        for (EventSource source : sources) protect(Path.of(source.name()), output);
        try (ProgressBar bar = new ProgressBar(err, "reading")) {
            return MergedJob.read(sources, bar);
        }
    }

    /** Reads them if they are the call logs of an MPI job. */
    Optional<CallRecording> readCalls(@Nullable Path output, PrintWriter err) throws IOException {
        List<Path> logs = Inputs.callLogs(given);
        for (Path log : logs) protect(log, output);
        return logs.isEmpty() ? Optional.empty() : Optional.of(readCalls(logs, err));
    }

    static CallRecording readCalls(List<Path> logs, PrintWriter err) {
        try (ProgressBar bar = new ProgressBar(err, "aligning clocks")) {
            return CallRecording.read(logs, bar);
        }
    }

    static Report profile(CallRecording recording, int top, PrintWriter err) {
        try (ProgressBar bar = new ProgressBar(err, "reading")) {
            return Profiler.report(recording, top, bar);
        }
    }

    private static void protect(Path input, @Nullable Path output) throws IOException {
        if (output != null && Files.exists(output) && Files.exists(input) && Files.isSameFile(input, output))
            throw new FloeException(output + " is one of the files to read. Choose another name for the result.");
    }
}
