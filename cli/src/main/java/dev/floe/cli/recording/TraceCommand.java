package dev.floe.cli.recording;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.WholeFile;
import dev.floe.recordings.profile.CallRecording;
import dev.floe.recordings.report.Cause;
import dev.floe.recordings.report.Caveats;
import dev.floe.recordings.report.MergedJob;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Reports;
import dev.floe.recordings.trace.CallTrace;
import dev.floe.recordings.trace.ChromeTrace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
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
            description = "Begin at this time since the first event, as 'floe report' gives it.")
    Duration from = Duration.ZERO;

    @Option(names = "--to", paramLabel = "TIME", description = "End at this time.")
    Duration to = Duration.ofNanos(Long.MAX_VALUE);

    private Report.@Nullable SlowOperation longest;

    @Override
    public Integer call() throws IOException {
        if (from.compareTo(to) > 0) throw new ParameterException(spec.commandLine(), "--from is later than --to.");
        Optional<CallRecording> calls = recordings.readCalls(output, err());
        if (calls.isPresent()) {
            write((file, bar) -> CallTrace.write(calls.get(), from.toNanos(), to.toNanos(), file, bar)
                    .ifPresent(wait -> longest = wait));
            return conclude(calls.get().unreadable(), calls.get().notes());
        }
        MergedJob job = recordings.read(output, err());
        write((file, bar) -> ChromeTrace.write(job, from.toNanos(), to.toNanos(), file, bar));
        longest = Reports.of(job, Reports.MAX_WAITS).slowest().stream()
                .filter(wait -> wait.atNanos() <= to.toNanos() && wait.atNanos() + wait.nanos() >= from.toNanos())
                .filter(wait -> !wait.cause().equals(Cause.AWAITING_CLIENT.label()))
                .findFirst()
                .orElse(null);
        return conclude(job.unreadable(), Caveats.ofEvents(job));
    }

    private interface Trace {
        void writeTo(OutputStream file, ProgressBar bar) throws IOException;
    }

    private void write(Trace trace) {
        try (ProgressBar bar = new ProgressBar(err(), "writing")) {
            WholeFile.write(
                    output,
                    file -> trace.writeTo(output.toString().endsWith(".gz") ? new GZIPOutputStream(file) : file, bar));
        }
    }

    private int conclude(List<String> unreadable, List<String> notes) {
        if (longest != null)
            err().println(Text.printable("The longest wait is " + Phrases.when(Math.max(0, longest.atNanos())) + ": "
                    + longest.explanation() + "."));
        Stream.concat(unreadable.stream(), notes.stream()).forEach(this::say);
        err().println(Text.printable("wrote " + output + "; open it in Perfetto or at chrome://tracing"));
        return unreadable.isEmpty() ? FINE : PROBLEM_FOUND;
    }
}
