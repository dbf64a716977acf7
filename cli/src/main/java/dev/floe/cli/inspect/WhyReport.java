package dev.floe.cli.inspect;

import dev.floe.cli.kit.Style;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.DiagnosisReport;
import java.io.PrintWriter;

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
}
