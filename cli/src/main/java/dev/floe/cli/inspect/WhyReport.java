package dev.floe.cli.inspect;

import dev.floe.cli.kit.Style;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.DiagnosisReport;
import dev.floe.probes.diagnosis.Finding;
import dev.floe.probes.diagnosis.Stall;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/** Prints a diagnosis. */
public final class WhyReport {
    private WhyReport() {}

    /** See {@link DiagnosisReport#lines}. */
    public static void print(Diagnosis diagnosis, boolean all, PrintWriter out) {
        DiagnosisReport.lines(
                        diagnosis, all, (emphasis, text) -> style(emphasis).of(text))
                .forEach(out::println);
        out.flush();
    }

    private static Style style(DiagnosisReport.Emphasis emphasis) {
        return switch (emphasis) {
            case GOOD -> Style.GOOD;
            case WARNING -> Style.WARNING;
            case BAD -> Style.BAD;
            case ADVICE -> Style.ACCENT;
        };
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
