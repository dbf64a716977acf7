package dev.floe.cli.triage;

import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.probes.crash.Findings;
import dev.floe.probes.crash.Findings.Group;
import dev.floe.probes.crash.Findings.Report;
import dev.floe.probes.crash.Hint;
import dev.floe.probes.crash.cause.Cause;
import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.stack.FoldedFrames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Stack;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints findings for people: the cause, and then one paragraph for each distinct stack. */
final class FindingsText {
    private static final int SHOWN_FRAMES = 16;
    private static final int SHOWN_VALUES = 4;

    private final PrintWriter out;
    private final boolean full;

    FindingsText(PrintWriter out, boolean full) {
        this.out = out;
        this.full = full;
    }

    void print(Findings findings) {
        Outcome outcome = findings.outcome();
        if (!outcome.failed() && outcome.harmless().isEmpty()) {
            out.println("no crash found, and no other sign of a failure");
            return;
        }
        new OutcomeText(out, true).print(outcome);
        // A launcher's bare notice adds nothing to the cause.
        if (!full
                && findings.reports().stream()
                        .allMatch(report -> report.crash().stack() == null && !leavesCore(report.crash()))) return;
        if (findings.reports().isEmpty()) return;
        out.println();
        if (!full
                && (outcome.cause().isExternal()
                        || outcome.cause() == Cause.OUT_OF_MEMORY
                        || outcome.cause() == Cause.KILLED)) {
            out.println(processes(findings.reports().size() + findings.omitted())
                    + " reported an error as the job ended; --full shows the stacks.");
            return;
        }
        out.println(processes(findings.reports().size() + findings.omitted()) + " crashed, with "
                + Text.count(findings.groups().size(), "distinct stack") + ".");
        if (findings.omitted() > 0)
            out.println("Only the first " + findings.reports().size() + " are grouped and shown.");
        findings.groups().forEach(this::print);
        Map<String, List<Report>> withoutStack = new LinkedHashMap<>();
        for (Report report : findings.reports()) {
            Crash crash = report.crash();
            if (crash.stack() == null)
                withoutStack
                        .computeIfAbsent(crash.format() + crash.signal(), _ -> new ArrayList<>())
                        .add(report);
        }
        withoutStack.values().forEach(reports -> print(new Group(reports, List.of())));
    }

    private void print(Group group) {
        List<Report> reports = group.reports();
        Optional<Stack> stack = Optional.ofNullable(reports.getFirst().crash().stack());
        Optional<Frame> first = stack.flatMap(Stack::first);
        Optional<Frame> named = stack.flatMap(Stack::firstNamed);
        List<String> signals = values(reports, Crash::signal);
        String place = first.map(frame -> " in " + frame.label()).orElse("")
                + named.filter(frame -> !first.equals(Optional.of(frame)))
                        .map(frame -> ", under " + frame.label())
                        .orElse("");
        out.println();
        out.println(Style.BAD.of(Text.printable((signals.isEmpty() ? "Crash" : String.join(" or ", signals)) + place))
                + ": " + processes(reports.size()));
        reports.stream()
                .flatMap(report -> report.crash().messages().stream())
                .distinct()
                .limit(SHOWN_VALUES)
                .forEach(message -> field("message", message));
        field(
                "address",
                some(values(
                        reports, crash -> crash.address() == null ? null : "0x" + Long.toHexString(crash.address()))));
        field("ranks", Text.ranges(values(reports, Crash::rank)));
        field(
                "pids",
                some(values(
                        reports,
                        crash -> crash.pid() == null
                                ? null
                                : crash.pid() + (crash.host() == null ? "" : " on " + crash.host()))));
        field("logs", logs(reports));
        if (stack.isEmpty() && leavesCore(reports.getFirst().crash()))
            field("stack", "none in the log; for one, run again under floe watch, or with ulimit -c unlimited");
        printStack(group.stack(), first.orElse(null));
        for (Hint hint : hints(reports)) {
            field("hint", hint.advice());
            field("", "Evidence: " + hint.evidence());
        }
    }

    private static String logs(List<Report> reports) {
        Map<String, String> firstInEach = new LinkedHashMap<>();
        reports.forEach(report -> firstInEach.putIfAbsent(
                report.file(), report.file() + ":" + report.crash().line()));
        return some(List.copyOf(firstInEach.values())) + " ("
                + some(values(reports, crash -> crash.format().key())) + ")";
    }

    private void printStack(List<FoldedFrames> runs, @Nullable Frame first) {
        int shown = full ? runs.size() : Math.min(runs.size(), SHOWN_FRAMES);
        String name = "stack";
        for (FoldedFrames run : runs.subList(0, shown)) {
            for (Frame frame : run.cycle()) {
                field(name, (frame.equals(first) ? "> " : "  ") + describe(frame));
                name = "";
            }
            if (run.isRecursion())
                field(
                        "",
                        "  ... recursion: the " + Text.count(run.cycle().size(), "call") + " above, " + run.depth()
                                + " frames deep");
        }
        if (shown < runs.size()) field("", "  ... " + (runs.size() - shown) + " more; --full shows them");
    }

    private static String describe(Frame frame) {
        String where = frame.function() == null ? "" : frame.library();
        if (frame.line() > 0)
            where = Objects.requireNonNullElse(frame.file(), "line ")
                    + (frame.file() == null ? "" : ":")
                    + frame.line();
        return frame.label() + (where.isEmpty() ? "" : "  " + where) + (frame.inlined() ? " (inlined)" : "");
    }

    /** Each rule's hint once, with the evidence of the first process that it fits. */
    static List<Hint> hints(List<Report> reports) {
        Map<String, Hint> byRule = new LinkedHashMap<>();
        reports.forEach(report -> report.hints().forEach(hint -> byRule.putIfAbsent(hint.rule(), hint)));
        return List.copyOf(byRule.values());
    }

    private static boolean leavesCore(Crash crash) {
        return crash.signal() != null && crash.signal().matches("SIG(?:SEGV|BUS|ILL|FPE|ABRT|TRAP|SYS)");
    }

    private void field(String name, String value) {
        field(out, name, value);
    }

    static void field(PrintWriter out, String name, String value) {
        if (!value.isEmpty())
            out.println("  " + Style.DIM.of(String.format("%-8s", name)) + " " + Text.printable(value));
    }

    private static <T> List<T> values(List<Report> reports, Function<Crash, @Nullable T> fact) {
        return reports.stream()
                .flatMap(report -> Optional.ofNullable(fact.apply(report.crash())).stream())
                .distinct()
                .toList();
    }

    private static String some(List<String> values) {
        String more = values.size() > SHOWN_VALUES ? " and " + (values.size() - SHOWN_VALUES) + " more" : "";
        return String.join(", ", values.subList(0, Math.min(SHOWN_VALUES, values.size()))) + more;
    }

    static String processes(long count) {
        return count + (count == 1 ? " process" : " processes");
    }
}
