package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Open MPI's signal handler. It writes a frame's prefix and the frame apart, so ranks mix within a line. */
final class OpenMpi extends LogFormat {
    private static final String TAG = "\\[([\\w.-]++):(\\d{1,9}+)";
    private static final Pattern SENDER = loose(TAG + "] \\** \\z");
    private static final Pattern SENDER_OF_FRAME = loose(TAG + "\\z");
    private static final Pattern STARS = loose("\\* \\z");

    private final PartialCrashes partials;
    private final OpenTraces waiting = new OpenTraces();
    private final Map<Trace, Integer> announced = new HashMap<>();
    private final Map<PartialCrash, Trace> traces = new HashMap<>();
    private final Set<PartialCrash> sentByProcess = new HashSet<>();
    private @Nullable PartialCrash latest;

    OpenMpi(PartialCrashes partials) {
        this.partials = partials;
        cue("Process received signal", "] Signal:", "Failing at address", "* An error occurred in");
        rule("Process received signal", "Process received signal", this::heading);
        rule("Signal:", "Signal: ([^()\\[]{0,60}+)\\((\\d{1,2}+)\\)", this::signal);
        rule("Signal code:", "Signal code: ([^\\[]{0,80}?)\\((-?\\d{1,6}+)\\)", this::code);
        rule("Failing at address", "Failing at address: (0x\\h{1,16}+|\\(nil\\))", this::address);
        rule(List.of("] [0]", "] [00]"), "] \\[ (\\d++)]", this::framePrefix);
        rule(
                "End of error message",
                "End of error message",
                hit -> sender(hit).ifPresent(partial -> partial.complete = true));
        rule("* An error occurred in", "\\* (An error occurred in MPI\\w++)", this::error);
        rule(
                "* reported by process",
                "\\* reported by process \\[\\d++,(\\d{1,9}+)]",
                hit -> sender(hit).ifPresent(partial -> partial.rank = hit.decimal(1)));
        rule(
                "* MPI_ERR_",
                "\\* (?=MPI_ERR_)",
                hit -> sender(hit).ifPresent(partial -> partial.say(hit.lineFrom(hit.end()))));
    }

    private void heading(RuleMatch hit) {
        Groups tag = hit.before(SENDER).orElse(null);
        if (tag != null) latest = partials.join(Reporter.OMPI, hit, tag.group(1), tag.decimal(2));
        else if (hit.before(STARS).isPresent()) latest = partials.begin(Reporter.OMPI, hit);
    }

    private void error(RuleMatch hit) {
        heading(hit);
        if (latest != null && (latest.line() == hit.line() || latest.pid > 0)) latest.say(RuleMatch.tidy(hit.group(1)));
    }

    private Optional<PartialCrash> sender(RuleMatch hit) {
        return hit.before(SENDER)
                .map(tag -> process(tag, hit))
                .or(() -> Optional.ofNullable(latest)
                        .filter(partial -> !partial.complete && hit.line() - partial.line() < 12));
    }

    private PartialCrash process(Groups tag, RuleMatch hit) {
        int pid = tag.decimal(2);
        Optional<PartialCrash> known = partials.find(tag.group(1), pid);
        if (known.isPresent()) return known.get();
        // Open MPI 5 gives every process the pid 0 in these lines.
        if (pid == 0 && latest != null && latest.pid == 0) return latest;
        // The heading's own tag may have been clipped off.
        PartialCrash partial =
                latest != null && latest.pid == Frame.UNKNOWN ? latest : partials.begin(Reporter.OMPI, hit);
        partials.identify(partial, tag.group(1), pid);
        return partial;
    }

    private void signal(RuleMatch hit) {
        sender(hit).ifPresent(partial -> partial.signal(Signals.name(hit.decimal(2), hit.group(1))));
    }

    private void code(RuleMatch hit) {
        sender(hit).ifPresent(partial -> {
            int code = hit.decimal(2);
            if (code <= 0) sentByProcess.add(partial);
            else if (partial.format == Reporter.OMPI)
                partial.say(code == 128 ? "Sent by the kernel" : RuleMatch.tidy(hit.group(1)));
        });
    }

    /** Of a signal that a process sent, the "address" is really the sender's uid and pid. */
    private void address(RuleMatch hit) {
        sender(hit)
                .filter(partial -> !sentByProcess.contains(partial))
                .ifPresent(partial -> partial.address(hit.hex(1)));
    }

    private void framePrefix(RuleMatch hit) {
        Groups tag = hit.before(SENDER_OF_FRAME).orElse(null);
        if (tag == null
                || !(partials.find(tag.group(1), tag.decimal(2)).isPresent()
                        || hit.lineFrom(hit.end()).contains("0x"))) return;
        PartialCrash partial = process(tag, hit);
        int number = hit.decimal(1);
        Trace trace = traces.computeIfAbsent(partial, _ -> partial.trace(Reporter.OMPI, hit));
        if (number < trace.nextNumber()) {
            trace = Trace.ignored(Reporter.OMPI, hit);
            traces.put(partial, trace);
        }
        if (announced.put(trace, number) != null) waiting.close(trace);
        trace.lastLine = hit.line();
        waiting.open(trace);
    }

    /** Gives the frame to a process that has printed a prefix for it. */
    boolean claim(Frame frame, RuleMatch hit) {
        if (announced.isEmpty()) return false;
        List<Trace> candidates = waiting.matching(hit, trace -> hit.line() - trace.lastLine < 200);
        Trace trace = OpenTraces.likeliest(candidates, frame).orElse(null);
        if (trace == null) return false;
        waiting.close(trace);
        Integer number = announced.remove(trace);
        trace.add(frame.numbered(number == null ? Frame.UNKNOWN : number), hit);
        return true;
    }
}
