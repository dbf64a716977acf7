package dev.floe.tui.view;

import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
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
    public static void inFull(Diagnosis diagnosis, TextPane pane) {
        for (Finding finding : diagnosis.findings()) {
            if (!pane.lines().isEmpty()) pane.add(Line.EMPTY);
            summary(finding, pane);
            // A line for each rank of a large job would push the advice out of sight.
            boolean isLong = finding.evidence().size() > SHORT_EVIDENCE;
            if (!isLong) evidence(finding, pane);
            pane.beside(Line.of("  → ", TextStyle.ACCENT), finding.advice(), TextStyle.ACCENT);
            if (isLong) evidence(finding, pane);
        }
        if (!diagnosis.findings().isEmpty()) return;
        if (!diagnosis.stalls().isEmpty()) {
            diagnosis.stalls().stream()
                    .limit(MAX_STALLS)
                    .forEach(stall -> pane.beside(Line.of("● ", TextStyle.WARNING), stall.describe(), TextStyle.PLAIN));
        } else if (diagnosis.isBlind()) {
            pane.text(
                    "It runs without 'floe watch', so its calls are not seen. Stacks shows where it is.",
                    TextStyle.DIM);
        } else {
            pane.add(Line.of("● ", TextStyle.GOOD).plus("No rank is stuck, and no rule has found anything."));
        }
    }

    /** The findings in full if they fit so many lines, or else the start of each. */
    static List<Line> within(Diagnosis diagnosis, int width, int height) {
        TextPane full = new TextPane(width);
        inFull(diagnosis, full);
        if (full.lines().size() <= height || diagnosis.findings().size() < 2) return full.lines();
        List<Line> lines = new ArrayList<>();
        for (Finding finding : diagnosis.findings()) {
            TextPane one = new TextPane(width);
            summary(finding, one);
            int share =
                    Math.max(one.lines().size(), height / diagnosis.findings().size());
            evidence(finding, one);
            one.lines().stream().limit(share).forEach(lines::add);
        }
        return lines;
    }

    private static void evidence(Finding finding, TextPane pane) {
        for (String fact : finding.evidence()) pane.beside(Line.of("  · ", TextStyle.DIM), fact, TextStyle.PLAIN);
    }

    private static void summary(Finding finding, TextPane pane) {
        TextStyle style = finding.verdict().isProblem() ? Formats.style(finding.verdict()) : TextStyle.WARNING;
        pane.beside(Line.of("● ", style), finding.summary(), TextStyle.BOLD);
    }

    /** A fault handler's report, with the failing source line marked. */
    public static void report(String report, TextPane pane) {
        for (String line : report.strip().lines().toList()) {
            TextStyle style = pane.lines().isEmpty() ? TextStyle.BOLD : TextStyle.PLAIN;
            if (line.matches("\\s*(=+|-+)?>\\s*\\d+.*")) style = TextStyle.BAD;
            else if (line.matches("\\s*\\d+\\s*[|:]?(\\s.*)?")) style = TextStyle.ACCENT;
            pane.text(line.isEmpty() ? " " : line, style);
        }
    }
}
