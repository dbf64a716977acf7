package dev.floe.cli.recording;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.probes.os.WholeFile;
import dev.floe.recordings.profile.CallRecording;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Reports;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** {@code floe report}. */
@Command(
        name = "report",
        description = "Merge the ranks' recordings: where the time went, who waited for whom, traffic and sizes.",
        footer = "%nExits with 1 when some file could not be read, and with 2 when none could.")
public final class ReportCommand extends QueryCommand {
    private static final int TEXT_ROWS = 16;

    @Mixin
    RecordingOptions recordings = new RecordingOptions();

    @Option(
            names = "--top",
            paramLabel = "N",
            description = "How many of the slowest operations to list. By default, 10.")
    int top = 10;

    @Option(names = "--html", description = "Give the report as one page with plots, which needs no other file.")
    boolean html;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to this file, instead of standard output.")
    @Nullable
    Path output;

    @Override
    public Integer call() throws IOException {
        if (json && html) throw new ParameterException(spec.commandLine(), "Choose one of --json and --html.");
        if (top < 0) throw new ParameterException(spec.commandLine(), "--top cannot be negative.");
        if (html
                && recordings.given.removeIf(this::takeAsOutput)
                && recordings.given.isEmpty()
                && !TargetOptions.CURRENT.isBound()) {
            throw new ParameterException(spec.commandLine(), "Name the recordings as well as the page.");
        }
        Optional<CallRecording> calls = recordings.readCalls(output, err());
        int waits = html ? Reports.MAX_WAITS : top;
        Report report = calls.isPresent()
                ? RecordingOptions.profile(calls.get(), waits, err())
                : Reports.of(recordings.read(output, err()), waits);
        if (output == null) {
            print(report, out());
        } else {
            StringWriter text = new StringWriter();
            print(report, new PrintWriter(text));
            // Headings are bold when standard output is a terminal.
            String plain = text.toString().replaceAll("\u001b\\[\\d*m", "");
            WholeFile.write(output, file -> file.write(plain.getBytes(StandardCharsets.UTF_8)));
        }
        out().flush();
        report.unreadable().forEach(this::say);
        return report.unreadable().isEmpty() ? FINE : PROBLEM_FOUND;
    }

    // People write --html page.html as readily as --html -o page.html.
    private boolean takeAsOutput(Path path) {
        if (output != null || !path.toString().matches("(?i).*\\.html?")) return false;
        output = path;
        return true;
    }

    private void print(Report report, PrintWriter out) {
        if (json) Json.print(out, report);
        else if (html) out.print(ReportPage.of(report, top));
        else ReportOutline.write(report, top, new ReportText(out, TEXT_ROWS, "--html or --json"));
    }
}
