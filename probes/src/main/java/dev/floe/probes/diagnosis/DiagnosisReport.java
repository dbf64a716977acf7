package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.JobState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** A diagnosis in the words of {@code floe why}. */
public final class DiagnosisReport {
    private static final int MAX_LINES = 12;

    /** Why a word stands out. */
    public enum Emphasis {
        GOOD,
        WARNING,
        BAD,
        ADVICE
    }

    private final List<String> lines = new ArrayList<>();
    private final Set<String> told = new HashSet<>();
    private final int mostLines;

    private DiagnosisReport(boolean all) {
        mostLines = all ? Integer.MAX_VALUE : MAX_LINES;
    }

    /** Tells each piece of evidence once; unless all is wanted, only the first lines of each finding. */
    public static List<String> lines(Diagnosis diagnosis, boolean all, BiFunction<Emphasis, String, String> style) {
        DiagnosisReport report = new DiagnosisReport(all);
        report.add(diagnosis, style);
        return report.lines;
    }

    private void add(Diagnosis diagnosis, BiFunction<Emphasis, String, String> style) {
        JobState job = diagnosis.job();
        lines.add(Text.printable(job.name()) + " (" + Text.count(job.size(), "rank") + "): "
                + style.apply(emphasis(diagnosis.verdict()), diagnosis.verdict().label()));
        for (Finding finding : diagnosis.findings()) {
            Emphasis emphasis = finding.verdict().isProblem() ? Emphasis.BAD : Emphasis.WARNING;
            lines.add("");
            lines.add(style.apply(emphasis, finding.rule()) + ": " + Text.printable(finding.summary()));
            addIndented(untold(finding.evidence()));
            lines.add("  " + style.apply(Emphasis.ADVICE, "Next:") + " " + Text.printable(finding.advice()));
        }
        List<String> others =
                untold(diagnosis.stalls().parallelStream().map(Stall::describe).toList());
        if (!others.isEmpty()) {
            lines.add("");
            lines.add(diagnosis.findings().isEmpty() ? "Waits:" : "Other waits:");
            addIndented(others);
        } else if (diagnosis.findings().isEmpty()) {
            lines.add(
                    job.processes().isEmpty()
                            ? "The job has just ended."
                            : "No rank is held up in a call to " + (job.isNative() ? "MPI." : "Floe."));
        }
    }

    private List<String> untold(List<String> evidence) {
        List<String> fresh =
                evidence.stream().filter(line -> !told.contains(line)).toList();
        told.addAll(fresh);
        return fresh;
    }

    private void addIndented(List<String> evidence) {
        evidence.stream().limit(mostLines).forEach(line -> lines.add("  " + Text.printable(line)));
        if (evidence.size() > mostLines)
            lines.add("  and " + (evidence.size() - mostLines) + " more ('floe why --all' shows them)");
    }

    private static Emphasis emphasis(Verdict verdict) {
        if (verdict.isProblem()) return Emphasis.BAD;
        return verdict == Verdict.HEALTHY ? Emphasis.GOOD : Emphasis.WARNING;
    }
}
