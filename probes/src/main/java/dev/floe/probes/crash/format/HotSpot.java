package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** HotSpot's {@code hs_err} file, and the header of it that goes to the console. */
final class HotSpot extends LogFormat {
    private static final Pattern CAUSE = loose(
            "(?:\\b(SIG[A-Z]++|EXCEPTION_\\w++) \\(0x\\h++\\) at pc=\\w++|((?:Internal|Out of Memory) Error \\([^)]++\\))), \\z");
    private static final Pattern DETAIL = loose(" # ((?:fatal error|guarantee|assert|Error:)[^\\n]{0,300}+)");
    // Between two frames lie the rest of the first, perhaps wrapped, and perhaps a prefix that was not recognised.
    private static final Pattern FRAME = loose("(?s:(?!Java frames|siginfo|Core dump).){0,500}?(?<![\\w/$])(?:"
            + "[CV]\\s++(?:\\[([^\\s\\]]+?)\\+0x(\\h{1,16}+)](?:[\\t\\x20]*+(?![CVJjv]\\s)([\\w:~(][^\\n]{0,1000}?)\\+0x\\h++|\\n([\\w:~]{2}[^\\n]{0,1000}?)\\+0x\\h++)?|0x(\\h{1,16}+))"
            + "|[JjA]\\s++(?:\\d++%? (?:[cC][12]|jvmci)? )?([\\w$.<>/+]+\\.[\\w$<>]++) \\("
            + "|v\\s++(~[\\w:]++))");
    private static final Pattern SOURCE = loose(" \\(([\\w.]++):(\\d{1,9}+)\\)");

    private final PartialCrashes partials;
    private @Nullable PartialCrash latest;

    HotSpot(PartialCrashes partials) {
        this.partials = partials;
        cue(
                "at pc=0x",
                "Internal Error (",
                "Out of Memory Error (",
                "Problematic frame",
                "Native frames:",
                "siginfo:",
                "V [libjvm",
                "C [lib",
                "j java.");
        rule("pid=0", "pid=(\\d{1,9}+)(?:, tid=\\w++)?", this::heading);
        rule("Problematic frame:", "Problematic frame:", hit -> frames(1, hit));
        rule("Native frames:", "Native frames: \\(J=[^)]{0,200}+\\)?", hit -> frames(Integer.MAX_VALUE, hit));
        rule(
                "siginfo:",
                "siginfo: (?:si_signo[:=] (?:\\d++ \\()?(SIG\\w++))?[^#]{0,160}?(?:si_addr[:=]|ing address) (0x\\h{1,16}+)",
                this::address);
    }

    /** The console's header and the file name the same pid, and so make one report. */
    private void heading(RuleMatch hit) {
        hit.before(CAUSE).ifPresent(cause -> {
            PartialCrash partial = partials.join(Reporter.HS_ERR, hit, null, hit.decimal(1));
            partial.signal(cause.group(1));
            if (cause.optional(2) != null) partial.say(RuleMatch.tidy(cause.group(2)));
            hit.take(DETAIL).ifPresent(detail -> partial.say(detail.group(1)));
            latest = partial;
        });
    }

    private void frames(int most, RuleMatch hit) {
        Trace trace = new Trace(Reporter.HS_ERR, hit);
        for (int count = 0; count < most; count++) {
            Groups found = hit.take(FRAME).orElse(null);
            if (found == null) break;
            Frame frame = frame(found);
            trace.add(
                    hit.take(SOURCE)
                            .map(source -> frame.from(source.group(1), source.decimal(2)))
                            .orElse(frame),
                    hit);
        }
        if (trace.frames.isEmpty()) return;
        if (latest == null) latest = partials.begin(Reporter.HS_ERR, hit);
        if (most > 1) latest.traces.removeIf(header -> header.format == Reporter.HS_ERR);
        if (!latest.hasTrace(Reporter.HS_ERR)) latest.traces.add(trace);
    }

    private static Frame frame(Groups found) {
        Frame frame = Frame.at(found.hex(5)).in(found.group(1), found.hex(2));
        for (int group : new int[] {3, 4, 6}) {
            if (found.optional(group) != null) return frame.named(CppNames.plain(found.group(group)));
        }
        return found.optional(7) == null ? frame : frame.in(found.group(7), Frame.UNKNOWN);
    }

    private void address(RuleMatch hit) {
        if (latest == null || hit.group(0).contains("SI_TKILL") || hit.group(0).contains("SI_USER")) return;
        if (hit.group(0).contains("SI_KERNEL")) latest.say("Sent by the kernel");
        latest.signal(hit.optional(1));
        latest.address(hit.hex(2));
    }
}
