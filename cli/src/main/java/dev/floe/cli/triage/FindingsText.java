package dev.floe.cli.triage;

import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.probes.crash.Findings;
import dev.floe.probes.crash.Findings.Group;
import dev.floe.probes.crash.cause.Cause;
import dev.floe.probes.crash.cause.Hint;
import dev.floe.probes.crash.cause.Hints;
import dev.floe.probes.crash.cause.Outcome;
import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.stack.FoldedFrames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Stack;
import dev.floe.probes.os.Grouping;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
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
        List<Crash> crashes = findings.crashes();
        // A launcher's bare notice adds nothing to the cause.
        if (crashes.stream().noneMatch(crash -> full || crash.stack() != null || leavesCore(crash))) return;
        out.println();
        String processes = processes(crashes.size() + findings.omitted());
        if (!full && (outcome.cause().isExternal() || outcome.cause().isOneOf(Cause.OUT_OF_MEMORY, Cause.KILLED))) {
            out.println(processes + " reported an error as the job ended; --full shows the stacks.");
            return;
        }
        out.println(processes + " crashed, with " + Text.count(findings.groups().size(), "distinct stack") + ".");
        if (findings.omitted() > 0) out.println("Only the first " + crashes.size() + " are grouped and shown.");
        findings.groups().forEach(this::print);
        Stream<Crash> withoutStack = crashes.stream().filter(crash -> crash.stack() == null);
        Grouping.by(withoutStack, crash -> crash.format() + crash.signal())
                .values()
                .forEach(alike -> print(new Group(alike, List.of())));
    }

    private void print(Group group) {
        List<Crash> crashes = group.crashes();
        Optional<Stack> stack = Optional.ofNullable(crashes.getFirst().stack());
        Optional<Frame> first = stack.flatMap(Stack::first);
        Optional<Frame> named = stack.flatMap(Stack::firstNamed);
        List<String> signals = values(crashes, Crash::signal);
        String place = first.map(frame -> " in " + frame.label()).orElse("")
                + named.filter(frame -> !first.equals(Optional.of(frame)))
                        .map(frame -> ", under " + frame.label())
                        .orElse("");
        out.println();
        out.println(Style.BAD.of(Text.printable((signals.isEmpty() ? "Crash" : String.join(" or ", signals)) + place))
                + ": " + processes(crashes.size()));
        crashes.stream()
                .flatMap(crash -> crash.messages().stream())
                .distinct()
                .limit(SHOWN_VALUES)
                .forEach(message -> field("message", message));
        field("address", some(values(crashes, Crash::hexAddress)));
        field("ranks", Text.ranges(values(crashes, Crash::rank)));
        field("pids", some(values(crashes, FindingsText::process)));
        field("logs", logs(crashes));
        if (stack.isEmpty() && leavesCore(crashes.getFirst()))
            field("stack", "none in the log; for one, run again under floe watch, or with ulimit -c unlimited");
        printStack(group.stack(), first.orElse(null));
        for (Hint hint : Hints.oncePerRule(crashes.stream().flatMap(crash -> Hints.of(crash).stream()))) {
            field("hint", hint.advice());
            field("", "Evidence: " + hint.evidence());
        }
    }

    private static @Nullable String process(Crash crash) {
        return crash.pid() == null ? null : crash.pid() + (crash.host() == null ? "" : " on " + crash.host());
    }

    private static String logs(List<Crash> crashes) {
        Map<String, String> firstInEach = new LinkedHashMap<>();
        crashes.stream()
                .map(Crash::heading)
                .forEach(heading -> firstInEach.putIfAbsent(heading.log(), heading.location()));
        return some(List.copyOf(firstInEach.values())) + " ("
                + some(values(crashes, crash -> crash.format().key())) + ")";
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

    private static <T> List<T> values(List<Crash> crashes, Function<Crash, @Nullable T> fact) {
        return crashes.stream()
                .flatMap(crash -> Optional.ofNullable(fact.apply(crash)).stream())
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
