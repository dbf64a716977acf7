package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Names;
import dev.floe.probes.crash.stack.Reporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Floe's own fault reports: the native stack if there is one, and then the Java stack. */
final class FloeReports implements LogFormat {
    private static final Pattern SIGNAL = Rule.loose("(SIG[A-Z]++)(?: \\(\\w++\\))?(?: at address (0x\\h{1,16}+))?");
    private static final Pattern FRAME = Rule.loose(" at\\s++(?:"
            + "(?:[\\w.@-]*+/{1,2}+(?!0x))?([\\w$.<>/]++)\\((?:([\\w$.-]++):(\\d{1,9}+)|[\\w\\s.]*+)\\)(?! \\[| \\()"
            + "|([^\\n]{1,1000}?)(?: \\(([^\\s():]++):(\\d{1,9}+)\\))? \\[([^\\s\\]]+?)\\+0x(\\h{1,16}+)]"
            + "|[^\\n]++)");
    private static final Pattern REPEAT =
            Rule.loose(" \\.\\.\\. (?:the (\\d{1,2}+)? frames? above occurs? (\\d{1,9}+) times|[^\\n]*+)");

    private final PartialCrashes partials;
    private final Map<Integer, PartialCrash> reading = new HashMap<>();

    FloeReports(PartialCrashes partials) {
        this.partials = partials;
    }

    @Override
    public List<String> cues() {
        return List.of("floe: fault in", "Native stack:", "floe: end of fault");
    }

    @Override
    public List<Rule> rules() {
        return List.of(
                Rule.at(
                        "floe: fault in",
                        "floe: fault in (?:rank (\\d{1,9}+))?[^(]{0,300}+\\(pid (\\d{1,9}+) on ([^\\s,]++)",
                        this::heading),
                Rule.at("Cause:", "Cause: ", this::cause),
                Rule.at("Native stack:", "Native stack:", this::frames),
                Rule.at("Stack:", "Stack:", this::frames),
                Rule.at("floe: end of fault", "floe: end of fault", hit -> reading.remove(hit.rank())));
    }

    private void heading(RuleMatch hit) {
        PartialCrash partial = partials.join(Reporter.FLOE, hit, hit.group(3), RuleMatch.decimal(hit.group(2)));
        if (hit.optional(1) != null) partial.rank = RuleMatch.decimal(hit.group(1));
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
                            if (signal.group(2) != null) partial.address(RuleMatch.hex(signal.group(2)));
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
                    .filter(repeat -> repeat.group(2) != null)
                    .ifPresent(repeat -> unfold(
                            trace,
                            Math.max(1, RuleMatch.decimal(repeat.group(1))),
                            RuleMatch.decimal(repeat.group(2)),
                            hit));
            hit.take(FRAME).ifPresent(found -> {
                Frame frame = Frame.at(Frame.UNKNOWN);
                if (found.group(1) != null) {
                    trace.add(frame.named(found.group(1)).from(found.group(2), RuleMatch.decimal(found.group(3))), hit);
                } else if (found.group(4) != null) {
                    trace.add(
                            frame.named(Names.plain(found.group(4)))
                                    .from(found.group(5), RuleMatch.decimal(found.group(6)))
                                    .in(found.group(7), RuleMatch.hex(found.group(8))),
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
