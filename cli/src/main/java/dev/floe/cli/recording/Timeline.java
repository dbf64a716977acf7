package dev.floe.cli.recording;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Phrases;
import dev.floe.recordings.report.Profile;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Reports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** A report's waits and pauses, as the page's {@code timeline.js} takes them. */
record Timeline(Report report) {
    record Data(long nanos, List<Lane> lanes) {}

    record Lane(String name, List<Span> waits, List<Span> pauses) {}

    record Span(long start, long nanos, String cause, List<String> lines) {}

    boolean isEmpty() {
        return waits().findAny().isEmpty() && report.pauses().isEmpty();
    }

    private Stream<Report.SlowOperation> waits() {
        Profile profile = report.profile();
        return Stream.concat(
                report.slowest().stream(), profile == null ? Stream.empty() : profile.unfinished().stream());
    }

    String caption() {
        long all = report.causes().stream().mapToLong(Report.CauseTotal::waits).sum();
        String bound = "A page holds " + Reports.MAX_WAITS
                + (report.profile() == null && report.ranks().size() > 1 ? ", in equal parts for the ranks" : "");
        String waits = all > report.slowest().size()
                ? "Only the longest " + report.slowest().size() + " of " + all + " waits are drawn. " + bound
                        + "; 'floe trace' has all. "
                : "";
        String pauses = report.pauses().size() >= Reports.MAX_WAITS
                ? "Only the longest " + report.pauses().size() + " pauses are drawn. "
                : "";
        return (waits + pauses + ReportTables.threshold(report)).strip();
    }

    /** Gives gzipped JSON in Base64, which is small, and in which no name can pass for markup. */
    String packed() {
        Map<Integer, Lane> lanes = new TreeMap<>();
        report.ranks()
                .forEach(rank -> lanes.put(
                        rank.rank(), new Lane(Text.printable(rank.name()), new ArrayList<>(), new ArrayList<>())));
        waits().forEach(wait -> Objects.requireNonNull(lanes.get(wait.rank()))
                .waits()
                .add(new Span(
                        wait.atNanos(),
                        wait.nanos(),
                        wait.cause(),
                        List.of(
                                Text.printable(wait.explanation()),
                                Text.printable(ReportTables.circumstances(wait)
                                        + (wait.thread().isEmpty() ? "" : " (" + wait.thread() + ")"))))));
        for (Report.Pause pause : report.pauses()) {
            Lane lane = Objects.requireNonNull(lanes.get(pause.rank()));
            lane.pauses()
                    .add(new Span(
                            pause.atNanos(),
                            pause.nanos(),
                            pause.kind(),
                            List.of(
                                    lane.name() + " stood still for " + Text.duration(pause.nanos()),
                                    pause.kind() + " " + Phrases.when(pause.atNanos()))));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            new ObjectMapper().writeValue(out, new Data(report.nanos(), List.copyOf(lanes.values())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }
}
