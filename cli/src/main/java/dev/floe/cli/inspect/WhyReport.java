package dev.floe.cli.inspect;

import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.diagnosis.Verdict;
import dev.floe.probes.model.JobState;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Prints a diagnosis. */
public final class WhyReport {
    private static final int MAX_LINES = 12;

    private final PrintWriter out;
    private final int mostLines;
    private final Set<String> told = new HashSet<>();

    private WhyReport(PrintWriter out, boolean all) {
        this.out = out;
        mostLines = all ? Integer.MAX_VALUE : MAX_LINES;
    }

    /** Tells each piece of evidence once; unless all is wanted, only the first lines of each finding. */
    public static void print(Diagnosis diagnosis, boolean all, PrintWriter out) {
        new WhyReport(out, all).print(diagnosis);
        out.flush();
    }

    private void print(Diagnosis diagnosis) {
        JobState job = diagnosis.job();
        out.println(Text.printable(job.name()) + " (" + Text.count(job.size(), "rank") + "): "
                + style(diagnosis.verdict()).of(diagnosis.verdict().label()));
        for (Finding finding : diagnosis.findings()) {
            Style style = finding.verdict().isProblem() ? Style.BAD : Style.WARNING;
            out.println("\n" + style.of(finding.rule()) + ": " + Text.printable(finding.summary()));
            lines(untold(finding.evidence()));
            out.println("  " + Style.ACCENT.of("Next:") + " " + Text.printable(finding.advice()));
        }
        List<String> others =
                untold(diagnosis.stalls().stream().map(Stall::describe).toList());
        if (!others.isEmpty()) {
            out.println(diagnosis.findings().isEmpty() ? "\nWaits:" : "\nOther waits:");
            lines(others);
        } else if (diagnosis.findings().isEmpty()) {
            out.println(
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

    private void lines(List<String> lines) {
        lines.stream().limit(mostLines).forEach(line -> out.println("  " + Text.printable(line)));
        if (lines.size() > mostLines)
            out.println("  and " + (lines.size() - mostLines) + " more ('floe why --all' shows them)");
    }

    private static Style style(Verdict verdict) {
        if (verdict.isProblem()) return Style.BAD;
        return verdict == Verdict.HEALTHY ? Style.GOOD : Style.WARNING;
    }

    static Map<String, Object> json(Diagnosis diagnosis) {
        Columns<Finding> findings = new Columns<Finding>()
                .json("rule", Finding::rule)
                .json("verdict", finding -> finding.verdict().label())
                .json("ranks", Finding::ranks)
                .json("summary", Finding::summary)
                .json("evidence", Finding::evidence)
                .json("advice", Finding::advice);
        Columns<Stall> waits = new Columns<Stall>()
                .json("rank", Stall::rank)
                .json("peer", stall -> stall.peer().orElse(-1))
                .json("call", stall -> stall.waiting().call())
                .json("awaits", Stall::awaited)
                .json("site", stall -> stall.waiting().site())
                .json("ageMillis", Stall::millis);
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("job", diagnosis.job().name());
        object.put("verdict", diagnosis.verdict().label());
        object.put("findings", findings.json(diagnosis.findings()));
        object.put("waits", waits.json(diagnosis.stalls()));
        return object;
    }
}
