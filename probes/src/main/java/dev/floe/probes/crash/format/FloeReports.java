package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Floe's own fault reports: the native stack if there is one, and then the Java stack. */
final class FloeReports extends LogFormat {
    private static final Pattern SIGNAL = loose("(SIG[A-Z]++)(?: \\(\\w++\\))?(?: at address (0x\\h{1,16}+))?");
    private static final Pattern FRAME = loose(" at\\s++(?:"
            + "(?:[\\w.@-]*+/{1,2}+(?!0x))?([\\w$.<>/]++)\\((?:([\\w$.-]++):(\\d{1,9}+)|[\\w\\s.]*+)\\)(?! \\[| \\()"
            + "|([^\\n]{1,1000}?)(?: \\(([^\\s():]++):(\\d{1,9}+)\\))? \\[([^\\s\\]]+?)\\+0x(\\h{1,16}+)]"
            + "|[^\\n]++)");
    private static final Pattern REPEAT =
            loose(" \\.\\.\\. (?:the (\\d{1,2}+)? frames? above occurs? (\\d{1,9}+) times|[^\\n]*+)");

    private final PartialCrashes partials;
    private final Map<Integer, PartialCrash> reading = new HashMap<>();

    FloeReports(PartialCrashes partials) {
        this.partials = partials;
        cue("floe: fault in", "Native stack:", "floe: end of fault");
        rule(
                "floe: fault in",
                "floe: fault in (?:rank (\\d{1,9}+))?[^(]{0,300}+\\(pid (\\d{1,9}+) on ([^\\s,]++)",
                this::heading);
        rule("Cause:", "Cause: ", this::cause);
        rule("Native stack:", "Native stack:", this::frames);
        rule("Stack:", "Stack:", this::frames);
        rule("floe: end of fault", "floe: end of fault", hit -> reading.remove(hit.rank()));
    }

    private void heading(RuleMatch hit) {
        PartialCrash partial = partials.join(Reporter.FLOE, hit, hit.group(3), hit.decimal(2));
        if (hit.optional(1) != null) partial.rank = hit.decimal(1);
        partial.complete = true;
        reading.put(hit.rank(), partial);
    }

    private void cause(RuleMatch hit) {
        PartialCrash partial = reading.get(hit.rank());
        if (partial == null) return;
        hit.take(SIGNAL)
                .ifPresentOrElse(
                        signal -> {
                            partial.signal(signal.group(1));
                            if (signal.optional(2) != null) partial.address(signal.hex(2));
                        },
                        () -> partial.say(hit.lineFrom(hit.end())));
    }

    private void frames(RuleMatch hit) {
        PartialCrash partial = reading.get(hit.rank());
        if (partial == null) return;
        Trace trace = partial.hasTrace(Reporter.FLOE) ? partial.traces.getLast() : partial.trace(Reporter.FLOE, hit);
        for (int before = -1; before != hit.end(); ) {
            before = hit.end();
            hit.take(REPEAT)
                    .filter(repeat -> repeat.optional(2) != null)
                    .ifPresent(repeat -> unfold(trace, Math.max(1, repeat.decimal(1)), repeat.decimal(2), hit));
            hit.take(FRAME).ifPresent(found -> {
                Frame frame = Frame.at(Frame.UNKNOWN);
                if (found.optional(1) != null) {
                    trace.add(frame.named(found.group(1)).from(found.group(2), found.decimal(3)), hit);
                } else if (found.optional(4) != null) {
                    trace.add(
                            frame.named(CppNames.plain(found.group(4)))
                                    .from(found.group(5), found.decimal(6))
                                    .in(found.group(7), found.hex(8)),
                            hit);
                }
            });
        }
    }

    /** Writes out enough rounds of a folded recursion for it to be recognised, the last under its true numbers. */
    private static void unfold(Trace trace, int length, int rounds, RuleMatch hit) {
        if (length > trace.frames.size() || (long) length * rounds > Integer.MAX_VALUE / 2) return;
        List<Frame> cycle = List.copyOf(trace.frames.subList(trace.frames.size() - length, trace.frames.size()));
        for (int round = Math.max(1, rounds - 2); round < rounds; round++) {
            for (Frame frame : cycle) trace.add(frame.numbered(frame.number() + round * length), hit);
        }
    }
}
