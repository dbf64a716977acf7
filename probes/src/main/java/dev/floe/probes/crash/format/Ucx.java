package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.PartialCrash.Kind;
import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** UCX's fatal messages and backtraces. A backtrace names its thread at most, and may come long after its message. */
final class Ucx extends LogFormat {
    private static final String TAG = "\\[([\\w.-]++):(\\d{1,9}+) : \\w++ (?:: (\\d{1,9}+))?]";
    private static final Pattern SENDER = loose(TAG + " \\z");
    private static final Pattern SENDER_AND_FILE = loose(TAG + " ([\\w.-]++)\\z");
    private static final Pattern CAUSE =
            loose(":? ([^()]{0,80}?(?:\\(2\\)[^()]{0,20}?){0,2})(?: at address (0x\\h{1,16}+|\\(nil\\)))? \\)");
    private static final Pattern SOURCE = loose("\\( \\)(?: ([^\\s:\\[]*+):(\\d{1,7}+))?");
    private static final Pattern PARAMETERS = Pattern.compile("\\([^\\n]{1,1000}?\\)(?: const)?(?=\\(\\))");

    private final PartialCrashes partials;
    private final OpenTraces open = new OpenTraces();
    private final SequencedSet<PartialCrash> withoutStack = new LinkedHashSet<>();
    private final SequencedSet<Integer> otherThreads = new LinkedHashSet<>();
    private @Nullable Message lastMessage;

    private record Message(Groups sender, String text, long line) {}

    Ucx(PartialCrashes partials) {
        this.partials = partials;
        cue("Caught signal 0", "= backtrace", ":0:00", ":a:00", "0 Assertion", "0 Fatal:", "() ???:", "() /", "() :0");
        rule("Caught signal", "Caught signal (\\d{1,2}+) \\(([^:()]{1,60}+)", this::signal);
        rule(
                List.of(".c:0", ".h:0", ".inl:0", ".cc:0"),
                "\\.\\w++:\\d++ (?!UCX|MXM|UCC|TL_)(Assertion|Fatal)?",
                this::fatal);
        rule("Process frozen", "Process frozen", this::frozen);
        rule("= backtrace", "= backtrace (?:\\(tid: (\\d{1,9}+)\\) )?=*+", this::backtrace);
        rule("0x0000", "0x\\h{16} (?=[A-Za-z_(])", this::namedFrame);
    }

    private void signal(RuleMatch hit) {
        Optional<Groups> sender = hit.before(SENDER);
        Optional<Groups> cause = hit.take(CAUSE);
        if (sender.isEmpty() && cause.map(found -> found.optional(2)).isEmpty()) return;
        PartialCrash partial =
                sender.map(found -> process(found, hit)).orElseGet(() -> partials.begin(Reporter.UCX, hit));
        if (!partial.hasTrace(Reporter.UCX)) withoutStack.add(partial);
        partial.signal(Signals.name(hit.decimal(1), ""));
        cause.ifPresent(found -> {
            partial.say(RuleMatch.tidy(found.group(1)));
            boolean sentByProcess =
                    found.group(1).contains("kill") || found.group(1).contains("sigqueue");
            if (found.optional(2) != null && !sentByProcess) partial.address(found.hex(2));
        });
    }

    /** A process freezes after its backtrace, so no later one is its own. */
    private void frozen(RuleMatch hit) {
        hit.before(SENDER)
                .flatMap(sender -> partials.find(sender.group(1), sender.decimal(2)))
                .ifPresent(withoutStack::remove);
    }

    private void fatal(RuleMatch hit) {
        Groups sender = hit.before(SENDER_AND_FILE).orElse(null);
        if (sender == null) return;
        lastMessage = new Message(sender, sender.group(4) + hit.message(), hit.line());
        // Only fatal messages name the thread. In old releases none does, and a backtrace must confirm them.
        if (sender.optional(3) != null || hit.optional(1) != null) confirm(lastMessage, hit);
    }

    private void confirm(Message message, RuleMatch hit) {
        PartialCrash partial = process(message.sender(), hit);
        partial.say(message.text());
        if (!partial.hasTrace(Reporter.UCX)) withoutStack.add(partial);
        lastMessage = null;
    }

    private PartialCrash process(Groups sender, RuleMatch hit) {
        String host = sender.group(1);
        int pid = sender.decimal(2);
        int thread = sender.decimal(3);
        PartialCrash known = partials.find(host, pid).orElse(null);
        boolean anotherRun = known != null && known.hasTrace(Reporter.UCX) && known.thread == thread;
        PartialCrash partial =
                anotherRun ? partials.begin(Reporter.UCX, hit, host, pid) : partials.join(Reporter.UCX, hit, host, pid);
        if (partial.thread == Frame.UNKNOWN) partial.thread = thread;
        else if (partial.thread != thread) otherThreads.add(thread);
        return partial;
    }

    private void backtrace(RuleMatch hit) {
        int thread = hit.decimal(1);
        if (otherThreads.remove(thread)) {
            open.open(Trace.ignored(Reporter.UCX, hit));
            return;
        }
        if (withoutStack.isEmpty() && lastMessage != null && hit.line() - lastMessage.line() < 60)
            confirm(lastMessage, hit);
        begin(thread, hit);
    }

    private Trace begin(int thread, RuleMatch hit) {
        PartialCrash partial = partials.find(null, thread)
                .filter(withoutStack::contains)
                .or(() -> withoutStack.stream()
                        .filter(waiting -> owns(waiting, thread, hit))
                        .findFirst())
                .orElseGet(() -> partials.begin(Reporter.UCX, hit, null, thread));
        withoutStack.remove(partial);
        return open.open(partial.trace(Reporter.UCX, hit));
    }

    private static boolean owns(PartialCrash partial, int thread, RuleMatch hit) {
        if (thread != Frame.UNKNOWN && partial.thread != Frame.UNKNOWN) return partial.thread == thread;
        return PartialCrash.ranksAgree(partial.rank, hit.rank());
    }

    /** A frame of a UCX that was built with libbfd: {@code 3 0x000000000005519d ucp_worker_progress()  ???:0}. */
    private void namedFrame(RuleMatch hit) {
        int number = SymbolLines.numberBefore(hit.text(), hit.start());
        int start = hit.end();
        int end = CppNames.end(hit.text(), start, Math.min(hit.limit(), start + 1000));
        hit.skipTo(end);
        hit.take(PARAMETERS);
        Optional<Groups> source = hit.take(SOURCE);
        Frame frame = Frame.at(Frame.UNKNOWN)
                .numbered(number)
                .named(CppNames.plain(RuleMatch.tidy(hit.text().substring(start, end))));
        if (source.isPresent()) {
            add(frame.from(source.get().group(1), source.get().decimal(2)), hit);
        } else {
            open.expecting(frame, hit).ifPresent(trace -> trace.add(frame, hit));
            hit.skipTo(start);
        }
    }

    void add(Frame frame, RuleMatch hit) {
        open.expecting(frame, hit)
                .or(() -> open.continuing(frame, hit).filter(trace -> hit.line() - trace.lastLine < 100))
                .orElseGet(() -> beginWithoutHeading(hit))
                .add(frame, hit);
    }

    private Trace beginWithoutHeading(RuleMatch hit) {
        if (!withoutStack.isEmpty()) return begin(Frame.UNKNOWN, hit);
        return open.open(partials.begin(Reporter.UCX, Kind.BARE_STACK, hit).trace(Reporter.UCX, hit));
    }
}
