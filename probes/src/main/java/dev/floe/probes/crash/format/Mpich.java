package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** MPICH's failed assertions and error stacks. */
final class Mpich extends LogFormat {
    private static final Pattern ABORT = loose("on node (\\d{1,9}+) (?:\\([^)]*+\\))?: \\z");
    private static final Pattern CRAY =
            loose("(?:\\[([\\w.-]++)] - )?Abort\\(-?\\d++\\) \\(rank (\\d{1,9}+) in comm 0\\): \\z");
    private static final Pattern REPEAT = loose("(?:(?:\\[cli_(\\d{1,9}+)]: )?aborting job:|PMI_Abort\\(-?\\d++,) \\z");
    private static final Pattern CALL = Pattern.compile("(?<!\\w)([A-Za-z_]\\w*+)\\((\\d{0,6})\\z");
    private static final int MAX_GAP = 60;
    private static final int MAX_UNREPEATED = 256;

    private record ErrorStack(PartialCrash partial, Trace trace, String heading) {}

    private final PartialCrashes partials;
    private final Glibc glibc;
    private final Deque<PartialCrash> notYetAborted = new ArrayDeque<>();
    private final Deque<ErrorStack> notYetRepeated = new ArrayDeque<>();
    private final Map<Integer, ErrorStack> byLabel = new HashMap<>();

    Mpich(PartialCrashes partials, Glibc glibc) {
        this.partials = partials;
        this.glibc = glibc;
        cue("Assertion failed in file", "Fatal error in", "error stack:", "0)....", ": Internal error");
        rule("Assertion failed in file", "Assertion failed in file \\S+? at line \\d++:", this::assertion);
        rule("Abort(", "Abort\\(-?\\d++\\) on node (\\d{1,9}+): Internal error", this::abort);
        rule("Fatal error in", "Fatal error in (?:P?MPI|internal)\\w++:", hit -> heading(hit.message(), hit));
        rule("error stack:", "error stack:", this::stackHeading);
        rule(List.of("0).", "0):"), "(\\d)\\)(\\.*+):", this::call);
    }

    private void assertion(RuleMatch hit) {
        PartialCrash partial = partials.begin(Reporter.MPICH, hit);
        partial.say(hit.message());
        glibc.expect(partial, hit);
        if (partial.rank < 0) notYetAborted.add(partial);
    }

    private void abort(RuleMatch hit) {
        PartialCrash partial = notYetAborted.poll();
        if (partial != null) partial.rank = hit.decimal(1);
    }

    private void heading(String message, RuleMatch hit) {
        String heading = message.replaceFirst(",? ?error stack:.*", "");
        Optional<Groups> repeat = hit.before(REPEAT);
        int client = repeat.map(found -> found.decimal(1)).orElse(Frame.UNKNOWN);
        if (repeat.isPresent() && skipRepeat(heading, client, hit)) return;
        PartialCrash partial = partials.begin(Reporter.MPICH, hit);
        if (client >= 0) partial.rank = client;
        hit.before(ABORT).ifPresent(abort -> partial.rank = abort.decimal(1));
        hit.before(CRAY).ifPresent(abort -> {
            partial.host = abort.group(1);
            partial.rank = abort.decimal(2);
        });
        partial.say(heading);
        ErrorStack stack = new ErrorStack(partial, partial.trace(Reporter.MPICH, hit), heading);
        if (repeat.isEmpty()) notYetRepeated.add(stack);
        if (notYetRepeated.size() > MAX_UNREPEATED) notYetRepeated.removeFirst();
        byLabel.put(hit.rank() < 0 ? partial.rank : hit.rank(), stack);
        byLabel.put(Frame.UNKNOWN, stack);
    }

    /** The process manager prints a rank's error once more as it aborts the job. */
    private boolean skipRepeat(String heading, int client, RuleMatch hit) {
        for (ErrorStack first : notYetRepeated) {
            int rank = client < 0 ? hit.rank() : client;
            if (!first.heading().equals(heading) || !PartialCrash.ranksAgree(rank, first.partial().rank)) continue;
            notYetRepeated.remove(first);
            if (client >= 0) first.partial().rank = client;
            ErrorStack unused =
                    new ErrorStack(new PartialCrash(Reporter.MPICH, hit), new Trace(Reporter.MPICH, hit), heading);
            byLabel.put(hit.rank(), unused);
            byLabel.put(Frame.UNKNOWN, unused);
            return true;
        }
        return false;
    }

    /** Language bindings print an error stack without MPICH's own heading. */
    private void stackHeading(RuleMatch hit) {
        ErrorStack stack = byLabel.get(hit.rank());
        if (stack == null || !stack.trace().frames.isEmpty() || hit.line() - stack.trace().lastLine > 6) {
            if (hit.lineFrom(Math.min(hit.end() + 1, hit.text().length())).contains("MPI")) heading("", hit);
        }
    }

    private void call(RuleMatch hit) {
        ErrorStack stack = byLabel.getOrDefault(hit.rank(), byLabel.get(Frame.UNKNOWN));
        if (stack == null || hit.line() - stack.trace().lastLine > MAX_GAP) return;
        hit.before(CALL).ifPresent(call -> {
            boolean looksLikeMpich = !hit.group(2).isEmpty() || hit.line() - stack.trace().lastLine <= 6;
            if (!looksLikeMpich || call.group(1).equals("Abort")) return;
            // The outermost call is printed first, and the innermost one gives the cause.
            List<Frame> frames = stack.trace().frames;
            if (frames.size() < 256)
                frames.addFirst(Frame.at(Frame.UNKNOWN)
                        .named(call.group(1))
                        .from(null, Integer.parseInt(call.group(2) + hit.group(1))));
            stack.trace().lastLine = hit.line();
            String cause = hit.lineFrom(hit.end());
            if (!cause.isEmpty()) {
                stack.partial().messages.removeIf(message -> !message.equals(stack.heading()));
                stack.partial().say(cause);
            }
        });
    }
}
