package dev.floe.cli.recording;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.TimeOption;
import dev.floe.engine.os.Text;
import dev.floe.recordings.WholeFile;
import dev.floe.recordings.report.Caveats;
import dev.floe.recordings.report.MergedJob;
import dev.floe.recordings.trace.ChromeTrace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code floe trace}. */
@Command(name = "trace", description = "Write recordings as a timeline in Chrome's trace format, which Perfetto opens.")
public final class TraceCommand extends FloeCommand {
    @Mixin
    RecordingOptions recordings = new RecordingOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "By default, trace.json. A name that ends in .gz is compressed.")
    Path output = Path.of("trace.json");

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = TimeOption.class,
            description = "Begin at this time since the first event, as 'floe report' gives it.")
    Duration from = Duration.ZERO;

    @Option(names = "--to", paramLabel = "TIME", converter = TimeOption.class, description = "End at this time.")
    Duration to = Duration.ofNanos(Long.MAX_VALUE);

    @Override
    public Integer call() throws IOException {
        if (from.compareTo(to) > 0) throw new ParameterException(spec.commandLine(), "--from is later than --to.");
        MergedJob job = recordings.read(output, err());
        try (ProgressBar bar = new ProgressBar(err(), "writing")) {
            WholeFile.write(
                    output,
                    file -> ChromeTrace.write(
                            job,
                            from.toNanos(),
                            to.toNanos(),
                            output.toString().endsWith(".gz") ? new GZIPOutputStream(file) : file,
                            bar));
        }
        Stream.concat(job.unreadable().stream(), Caveats.ofEvents(job).stream())
                .forEach(note -> err().println("floe trace: " + Text.printable(note)));
        err().println(Text.printable("wrote " + output + "; open it in Perfetto or at chrome://tracing"));
        return job.unreadable().isEmpty() ? FINE : PROBLEM_FOUND;
    }
}
