package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** AddressSanitizer's errors. Leak reports are not crashes. */
final class Sanitizer extends LogFormat {
    private static final Pattern SENDER = loose("==(\\d{1,9}+)== \\z");
    private static final Pattern ADDRESS =
            loose(" on (?:unknown )?(?:address )?(?:which was not malloc\\(\\)-ed: )?(0x\\h{1,16}+)");

    private final PartialCrashes partials;
    private final OpenTraces announced;
    private @Nullable PartialCrash latest;

    Sanitizer(PartialCrashes partials, OpenTraces announced) {
        this.partials = partials;
        this.announced = announced;
        cue("AddressSanitizer");
        rule("ERROR: AddressSanitizer", "ERROR: AddressSanitizer:? ((?:attempting )?[\\w-]++)", this::error);
        rule(List.of("READ of size", "WRITE of size"), "\\w++ of size \\d++", this::detail);
        rule("is located", "is located \\d++ bytes [a-z\\s]{1,20}+(?:\\d++-byte region)?", this::detail);
        rule("freed by thread", "freed by thread", this::freed);
        rule(
                "SUMMARY: AddressSanitizer",
                "SUMMARY: AddressSanitizer: ([A-Za-z][\\w-]++)(?:[^\\n]{0,300}? in\\s++([\\w:~]++))?",
                this::summary);
    }

    private void error(RuleMatch hit) {
        int pid = hit.before(SENDER).map(sender -> sender.decimal(1)).orElse(Frame.UNKNOWN);
        PartialCrash partial = partials.join(Reporter.ASAN, hit, null, pid);
        partial.complete = true;
        describe(partial, RuleMatch.tidy(hit.group(1)));
        hit.take(ADDRESS).ifPresent(address -> partial.address(address.hex(1)));
        announced.open(partial.trace(Reporter.ASAN, hit));
        latest = partial;
    }

    private static void describe(PartialCrash partial, String kind) {
        if (kind.matches("SEGV|BUS|FPE|ILL|ABRT|TRAP")) partial.signal("SIG" + kind);
        else partial.say(kind);
    }

    private void detail(RuleMatch hit) {
        if (latest != null) latest.say(RuleMatch.tidy(hit.group(0)).replace("is located", "the address is"));
    }

    private void freed(RuleMatch hit) {
        if (latest != null && latest.freedBy == null) latest.freedBy = announced.open(new Trace(Reporter.ASAN, hit));
    }

    /** Where the top of the report is lost, its last line still names the error and the function. */
    private void summary(RuleMatch hit) {
        if (latest != null) return;
        PartialCrash partial = partials.begin(Reporter.ASAN, hit);
        describe(partial, hit.group(1));
        if (hit.optional(2) != null)
            partial.trace(Reporter.ASAN, hit).add(Frame.at(Frame.UNKNOWN).named(hit.group(2)), hit);
    }
}
