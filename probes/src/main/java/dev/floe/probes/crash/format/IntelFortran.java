package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The run-time errors of Intel's Fortran, and the table of frames below them. */
final class IntelFortran extends LogFormat {
    private static final Pattern ROW = loose("(\\S++) (\\h{16}) (\\S++) (\\w++) (\\S++)");
    private static final int MAX_GAP = 60;
    private static final Map<Integer, String> SIGNALS = Map.of(
            174, "SIGSEGV", 168, "SIGILL", 76, "SIGABRT", 65, "SIGFPE", 72, "SIGFPE", 73, "SIGFPE", 75, "SIGFPE");
    private static final int INTERRUPTED = 69;
    private static final int TERMINATED = 78;

    private final PartialCrashes partials;
    private final Map<Integer, Deque<Trace>> announced = new HashMap<>();

    IntelFortran(PartialCrashes partials) {
        this.partials = partials;
        cue("forrtl:");
        rule("forrtl:", "forrtl: (?:severe|error) \\((\\d{1,4}+)\\):", this::error);
        rule(
                "Image PC Routine",
                "Image PC Routine Line Source((?:\\s++\\S++\\s++\\h{16}\\s++\\S++\\s++\\w++\\s++\\S++){0,40}+)",
                this::table);
    }

    /** A rank that the launcher has ended prints a stack too, and has not crashed. */
    private void error(RuleMatch hit) {
        int number = hit.decimal(1);
        Trace trace = Trace.ignored(Reporter.IFORT, hit);
        if (number != TERMINATED && number != INTERRUPTED) {
            PartialCrash partial = partials.begin(Reporter.IFORT, hit);
            partial.signal(SIGNALS.get(number));
            partial.say(hit.lineFrom(hit.end()));
            trace = partial.trace(Reporter.IFORT, hit);
        }
        Deque<Trace> waiting = announced.computeIfAbsent(hit.rank(), _ -> new ArrayDeque<>());
        waiting.removeIf(old -> hit.line() - old.lastLine > MAX_GAP);
        waiting.add(trace);
    }

    private void table(RuleMatch hit) {
        Trace trace = announced.getOrDefault(hit.rank(), new ArrayDeque<>()).poll();
        if (trace == null) return;
        for (Groups row : hit.allIn(1, ROW)) {
            // The run-time library's own frames have no lines, and are linked into the program.
            boolean hasLine = row.group(4).matches("\\d{1,9}");
            if (trace.frames.isEmpty()
                    && !hasLine
                    && row.group(3).matches("Unknown|for_.*")
                    && hit.group(1).matches("(?s).*\\s\\d{1,9}\\s.*")) continue;
            Frame frame = Frame.at(row.hex(2)).in(row.group(1), Frame.UNKNOWN);
            if (!row.group(3).equals("Unknown")) frame = frame.named(row.group(3));
            trace.add(hasLine ? frame.from(row.group(5), row.decimal(4)) : frame, hit);
        }
    }
}
