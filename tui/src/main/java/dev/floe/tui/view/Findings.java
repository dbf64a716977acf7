package dev.floe.tui.view;

import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;

/** Writes out a diagnosis, and a fault. */
public final class Findings {
    private static final int MAX_STALLS = 64;
    private static final int SHORT_EVIDENCE = 4;

    private Findings() {}

    static Line verdict(Diagnosis diagnosis) {
        if (diagnosis.isBlind()) return Line.of("not watched", TextStyle.DIM);
        return Line.of(diagnosis.verdict().label(), Formats.style(diagnosis.verdict()));
    }

    /** Each finding with its evidence and advice. */
    public static List<Line> inFull(Diagnosis diagnosis, int width) {
        List<Line> lines = new ArrayList<>();
        for (Finding finding : diagnosis.findings()) {
            if (!lines.isEmpty()) lines.add(Line.EMPTY);
            lines.addAll(summary(finding, width));
            int afterSummary = lines.size();
            lines.addAll(evidence(finding, width));
            // A line for each rank of a large job would push the advice out of sight.
            lines.addAll(
                    finding.evidence().size() > SHORT_EVIDENCE ? afterSummary : lines.size(),
                    bullet("  → ", TextStyle.ACCENT, Line.wrap(finding.advice(), TextStyle.ACCENT, width - 4)));
        }
        if (!lines.isEmpty()) return lines;
        diagnosis.stalls().stream()
                .limit(MAX_STALLS)
                .forEach(stall -> lines.addAll(
                        bullet("● ", TextStyle.WARNING, Line.wrap(stall.describe(), TextStyle.PLAIN, width - 2))));
        if (lines.isEmpty() && diagnosis.isBlind())
            return Line.wrap(
                    "It runs without 'floe watch', so its calls are not seen. Stacks shows where it is.",
                    TextStyle.DIM,
                    width);
        if (lines.isEmpty())
            lines.add(Line.of("● ", TextStyle.GOOD).plus("No rank is stuck, and no rule has found anything."));
        return lines;
    }

    /** The findings in full if they fit so many lines, or else the start of each. */
    static List<Line> within(Diagnosis diagnosis, int width, int height) {
        List<Line> full = inFull(diagnosis, width);
        if (full.size() <= height || diagnosis.findings().size() < 2) return full;
        int share = height / diagnosis.findings().size();
        List<Line> lines = new ArrayList<>();
        for (Finding finding : diagnosis.findings()) {
            List<Line> summary = summary(finding, width);
            lines.addAll(summary);
            evidence(finding, width).stream()
                    .limit(Math.max(0, share - summary.size()))
                    .forEach(lines::add);
        }
        return lines;
    }

    private static List<Line> evidence(Finding finding, int width) {
        return finding.evidence().stream()
                .flatMap(fact -> bullet("  · ", TextStyle.DIM, Line.wrap(fact, TextStyle.PLAIN, width - 4)).stream())
                .toList();
    }

    private static List<Line> summary(Finding finding, int width) {
        TextStyle style = finding.verdict().isProblem() ? Formats.style(finding.verdict()) : TextStyle.WARNING;
        return bullet("● ", style, Line.wrap(finding.summary(), TextStyle.BOLD, width - 2));
    }

    private static List<Line> bullet(String mark, TextStyle style, List<Line> text) {
        List<Line> lines = new ArrayList<>();
        for (Line line : text)
            lines.add(Line.of(lines.isEmpty() ? mark : " ".repeat(mark.length()), style)
                    .plus(line));
        return lines;
    }

    /** A fault handler's report, with the failing source line marked. */
    public static List<Line> report(String report, int width) {
        List<Line> lines = new ArrayList<>();
        for (String line : report.strip().lines().toList()) {
            TextStyle style = lines.isEmpty() ? TextStyle.BOLD : TextStyle.PLAIN;
            if (line.matches("\\s*(=+|-+)?>\\s*\\d+.*")) style = TextStyle.BAD;
            else if (line.matches("\\s*\\d+\\s*[|:]?(\\s.*)?")) style = TextStyle.ACCENT;
            lines.addAll(Line.wrap(line.isEmpty() ? " " : line, style, width));
        }
        return lines;
    }
}
