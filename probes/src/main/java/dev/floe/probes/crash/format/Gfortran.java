package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Reporter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** The signal handler and the run-time errors of gfortran's library. */
final class Gfortran extends LogFormat {
    private static final Pattern SITE = loose("At line (\\d++) of file (\\S++)[^\\n]*+ \\z");

    private final PartialCrashes partials;
    private final OpenTraces announced;
    private final Deque<PartialCrash> withoutStack = new ArrayDeque<>();

    Gfortran(PartialCrashes partials, OpenTraces announced) {
        this.partials = partials;
        this.announced = announced;
        cue("received signal SIG", "Backtrace for this error", "Fortran runtime error", "Error termination");
        rule(
                "Program received signal SIG",
                "Program received signal (SIG\\w++):",
                hit -> begin(hit).signal(hit.group(1)));
        rule("Fortran runtime error:", "Fortran runtime error:", this::error);
        rule(
                List.of("Backtrace for this error", "Error termination"),
                "Backtrace for this error|Error termination\\. Backtrace",
                this::backtrace);
    }

    private PartialCrash begin(RuleMatch hit) {
        PartialCrash partial = partials.begin(Reporter.GFORTRAN, hit);
        withoutStack.add(partial);
        return partial;
    }

    private void error(RuleMatch hit) {
        String site = hit.before(SITE)
                .map(at -> at.group(2) + ":" + at.group(1) + ": ")
                .orElse("");
        begin(hit).say(site + hit.lineFrom(hit.end()));
    }

    private void backtrace(RuleMatch hit) {
        PartialCrash partial = withoutStack.stream()
                .filter(waiting -> waiting.rank == hit.rank())
                .findFirst()
                .orElseGet(() -> begin(hit));
        withoutStack.remove(partial);
        announced.open(partial.trace(Reporter.GFORTRAN, hit));
    }
}
