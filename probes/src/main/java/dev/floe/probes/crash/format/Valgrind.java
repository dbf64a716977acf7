package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Valgrind's invalid accesses, uninitialised values and fatal signals. Leaks are not read. */
final class Valgrind extends LogFormat {
    private static final Pattern SENDER = loose("[=-]{2}(?:[\\d:.]+\\s)?(\\d{1,9}+)[=-]{2} \\z");
    private static final Pattern CALL = loose(
            "((?:(?!(?:at|by) 0x)[^\\n]){1,2000}?) \\((?:(?:with)?in\\s++([^\\s()]++)|([^\\s():]++):(\\d{1,9}+))\\)");
    private static final Pattern CLIPPED_CALL = Pattern.compile("[^\\s(]++");

    /** The error being read, and the stack that its frames go to. */
    private static final class Client {
        final PartialCrash partial;

        @Nullable
        Trace trace;

        boolean describing;
        boolean onlyUninitialised;

        Client(PartialCrash partial) {
            this.partial = partial;
        }
    }

    private final PartialCrashes partials;
    private final Map<Integer, Client> processes = new HashMap<>();
    private @Nullable Client latest;

    Valgrind(PartialCrashes partials) {
        this.partials = partials;
        cue(
                "Invalid read of",
                "Invalid write of",
                "Invalid free()",
                "Mismatched free()",
                "Jump to the invalid",
                "Process terminating with",
                "Valgrind received",
                "ninitialised",
                "= by 0x",
                "= at 0x");
        rule(
                List.of("Invalid read", "Invalid write", "Invalid free", "Mismatched free", "Jump to the invalid"),
                "Invalid (?:read|write) of size \\d++|(?:Invalid|Mismatched) free\\(\\)(?= /)|Jump to the invalid address",
                hit -> error(hit, false));
        rule(
                List.of("Conditional jump", "Use of uninit", "Syscall param", "Uninitialised byte"),
                "Conditional jump or move depends on uninitialised value\\(s\\)|Use of uninitialised value of size \\d++"
                        + "|Syscall param \\S++ (?:points to|contains) uninitialised byte\\(s\\)|Uninitialised byte\\(s\\) found",
                hit -> error(hit, true));
        rule(
                List.of("Process terminating", "VALGRIND INTERNAL ERROR"),
                "(?:Process terminating with default action of|(VALGRIND INTERNAL ERROR): Valgrind received a) signal \\d++ \\((SIG\\w++)\\)",
                this::fatal);
        rule(
                List.of("Access not within", "Bad permissions for", "Non-existent physical", "Faulting address:"),
                "(?:[A-Z][a-z\\s-]{10,50}?at address|Faulting address:) (0x\\h{1,16}+)",
                hit -> sender(hit).ifPresent(process -> process.partial.address(hit.hex(1))));
        rule(
                "Address 0x",
                "Address (0x\\h{1,16}+) is (?:[\\d,]++ bytes \\w++ a block of size [\\d,]++ (free'd)?)?",
                this::address);
        rule(List.of("at 0x", "by 0x"), "(at|by) 0x(\\h{1,16}+): ", this::frame);
    }

    private Optional<Client> sender(RuleMatch hit) {
        int pid = pid(hit);
        if (pid == Frame.UNKNOWN) return Optional.ofNullable(latest);
        if (!processes.containsKey(pid) && latest != null && latest.partial.pid == Frame.UNKNOWN) {
            partials.identify(latest.partial, null, pid);
            processes.put(pid, latest);
        }
        return Optional.ofNullable(processes.get(pid));
    }

    private static int pid(RuleMatch hit) {
        return hit.before(SENDER).map(sender -> sender.decimal(1)).orElse(Frame.UNKNOWN);
    }

    private Client process(RuleMatch hit) {
        int pid = pid(hit);
        Client process = sender(hit)
                .filter(known ->
                        !known.partial.complete && (pid != Frame.UNKNOWN || known.partial.pid == Frame.UNKNOWN))
                .orElseGet(() -> new Client(partials.join(Reporter.VALGRIND, hit, null, pid)));
        if (pid != Frame.UNKNOWN) processes.put(pid, process);
        latest = process;
        return process;
    }

    /** A process's first error stands for all, since later ones tend to follow from it. An invalid access says more than an uninitialised value. */
    private void error(RuleMatch hit, boolean uninitialised) {
        Client process = process(hit);
        if (process.onlyUninitialised && !uninitialised) {
            process.partial.traces.removeIf(trace -> trace.format == Reporter.VALGRIND);
            process.partial.messages.clear();
            process.partial.address = null;
        }
        if (!process.partial.hasTrace(Reporter.VALGRIND)) process.onlyUninitialised = uninitialised;
        process.describing = !process.partial.hasTrace(Reporter.VALGRIND);
        process.trace = process.describing ? process.partial.trace(Reporter.VALGRIND, hit) : null;
        if (process.describing) process.partial.say(RuleMatch.tidy(hit.group(0)));
    }

    private void fatal(RuleMatch hit) {
        if (!hit.group(2).matches("SIG(SEGV|BUS|ILL|FPE|ABRT|SYS|TRAP)")) return;
        Client process = process(hit);
        PartialCrash partial = process.partial;
        if (partial.signal == null) partial.address = null;
        partial.traces.removeIf(trace -> trace.format == Reporter.VALGRIND);
        partial.signal(hit.group(2));
        if (hit.optional(1) != null) partial.say("valgrind itself crashed");
        partial.complete = true;
        process.describing = false;
        process.trace = partial.trace(Reporter.VALGRIND, hit);
    }

    private void address(RuleMatch hit) {
        sender(hit).filter(process -> process.describing).ifPresent(process -> {
            process.describing = false;
            process.partial.address(hit.hex(1));
            process.partial.say(hit.message());
            process.trace = hit.optional(2) == null ? null : new Trace(Reporter.VALGRIND, hit);
            process.partial.freedBy = process.trace;
        });
    }

    private void frame(RuleMatch hit) {
        Client process = latest == null ? null : sender(hit).orElse(null);
        Trace trace = process == null ? null : process.trace;
        if (process == null || trace == null) return;
        if (hit.group(1).equals("at") && !trace.frames.isEmpty()) {
            process.trace = null;
            process.describing = false;
            return;
        }
        Frame frame = Frame.at(hit.hex(2));
        trace.add(
                hit.take(CALL)
                        .map(call -> frame.named(name(call.group(1)))
                                .in(call.group(2), Frame.UNKNOWN)
                                .from(call.group(3), call.decimal(4)))
                        .or(() -> hit.take(CLIPPED_CALL).map(call -> frame.named(call.group(0))))
                        .orElse(frame),
                hit);
    }

    private static String name(String signature) {
        return signature.startsWith("(below") ? "(below main)" : CppNames.plain(signature);
    }
}
