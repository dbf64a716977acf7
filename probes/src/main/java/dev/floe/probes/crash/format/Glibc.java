package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.PartialCrash.Kind;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The C and C++ libraries' last words, and stacks of unnumbered frames under any heading or none. */
final class Glibc extends LogFormat {
    private static final List<String> LAST_WORDS = List.of(
            "free(): ",
            "malloc(): ",
            "realloc(): ",
            "munmap_chunk(): ",
            "malloc_consolidate(): ",
            "double free or corruption",
            "corrupted size vs",
            "corrupted double-linked list",
            "* stack smashing detected",
            "* buffer overflow detected",
            "terminate called ");
    private static final Pattern PROCESS = loose("(?:([\\w.-]+)\\.|:)(\\d{1,9}+)(?:[A-Za-z][\\w.-]*+)? \\z");
    private static final Pattern ASSERTION_SITE = Pattern.compile("[^\\s:]++:\\d++: [^\\n]++\\z");
    private static final int MAX_GAP = 24;

    private final PartialCrashes partials;
    private final OpenTraces open = new OpenTraces();

    Glibc(PartialCrashes partials) {
        this.partials = partials;
        LAST_WORDS.forEach(this::cue);
        cue("glibc detected", "* Error in `", ": Assertion `", "at PC=");
        rule(
                List.of("glibc detected", "Error in `"),
                "(?:glibc detected \\*++ [^\\s:]++|Error in `[^']{1,300}+'): ([^*]{1,120}+)\\*",
                hit -> expect(lastWords(RuleMatch.tidy(hit.group(1)), hit), hit));
        rule(
                LAST_WORDS,
                "\\w++\\(\\): (?:invalid|double|corrupt|memory|un[as]|mismatch|too many|smallbin|largebin)|double free or corruption \\("
                        + "|corrupted (?:size vs\\.|double-linked)|\\* \\w++ \\w++ detected \\*|terminate called (?:after|without)",
                hit -> expect(lastWords(hit.message().replace("*", "").strip(), hit), hit));
        rule(
                ": Assertion `",
                ": Assertion `[^\\n]{1,300}?' failed\\.",
                hit -> hit.before(ASSERTION_SITE).ifPresent(site -> lastWords(site.group(0) + hit.group(0), hit)));
        rule("terminated with signal", "terminated with signal (\\d{1,2}+) at PC=", this::signal);
    }

    private PartialCrash lastWords(String message, RuleMatch hit) {
        PartialCrash partial = partials.begin(Reporter.GLIBC, Kind.LAST_WORDS, hit);
        partial.say(message);
        return partial;
    }

    /** The heading of the PSM libraries' handler. */
    private void signal(RuleMatch hit) {
        PartialCrash partial = hit.before(PROCESS)
                .map(process -> partials.begin(Reporter.GLIBC, hit, process.group(1), process.decimal(2)))
                .orElseGet(() -> partials.begin(Reporter.GLIBC, hit));
        partial.signal(Signals.name(hit.decimal(1), ""));
        expect(partial, hit);
    }

    /** Announces that unnumbered frames of this process may follow. */
    void expect(PartialCrash partial, RuleMatch hit) {
        open.open(partial.trace(partial.format, hit));
    }

    void add(Frame frame, RuleMatch hit) {
        List<Trace> candidates = open.matching(
                hit,
                trace -> hit.line() - trace.lastLine <= MAX_GAP
                        && !trace.contradicts(frame)
                        && !repeatsTop(trace, frame));
        Optional<Trace> announced =
                candidates.stream().filter(trace -> trace.frames.isEmpty()).reduce((_, older) -> older);
        List<Trace> begun =
                candidates.stream().filter(trace -> !trace.frames.isEmpty()).toList();
        Optional<Trace> justAnnounced =
                announced.filter(trace -> begun.stream().allMatch(other -> other.lastLine < trace.lastLine));
        Optional<Trace> found = OpenTraces.nearby(begun, frame)
                .or(() -> justAnnounced)
                .or(() -> begun.stream().findFirst())
                .or(() -> announced);
        if (found.isEmpty() && (frame.module() == null || frame.pc() == Frame.UNKNOWN)) return;
        Trace trace = found.orElseGet(() -> beginWithoutHeading(hit));
        boolean outermost = frame.name().equals("_start")
                || frame.name().matches("_*clone3?")
                || (!trace.frames.isEmpty() && trace.frames.getLast().name().equals("__libc_start_main"));
        trace.add(frame, hit);
        if (outermost) open.close(trace);
    }

    /** Whether the frame begins another process's copy of this stack, and is not a recursive call. */
    private static boolean repeatsTop(Trace trace, Frame frame) {
        if (trace.frames.isEmpty()) return false;
        Frame top = trace.frames.getFirst();
        return top.pc() != frame.pc()
                && top.displacement() == frame.displacement()
                && top.identity().equals(frame.identity());
    }

    private Trace beginWithoutHeading(RuleMatch hit) {
        return open.open(partials.begin(Reporter.GLIBC, Kind.BARE_STACK, hit).trace(Reporter.GLIBC, hit));
    }
}
