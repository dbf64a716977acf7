package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import dev.floe.probes.crash.text.Quote;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has been read so far about one process. The first statement of each fact stands. */
final class PartialCrash {
    /** How much a report says by itself. */
    enum Kind {
        REPORT,
        /** A library's last words before it aborts, which a handler's report may follow. */
        LAST_WORDS,
        /** A launcher's or shell's line about a process that may have reported already. */
        NOTICE,
        /** Frames under no heading. */
        BARE_STACK
    }

    private static final int MAX_MESSAGES = 4;

    Reporter format;
    final Quote heading;
    Kind kind = Kind.REPORT;
    final Set<Reporter> reporters;
    final List<String> messages = new ArrayList<>(1);
    final List<Trace> traces = new ArrayList<>(1);

    @Nullable
    String host;

    int pid = Frame.UNKNOWN;
    int thread = Frame.UNKNOWN;
    int rank;

    @Nullable
    String signal;

    @Nullable
    Long address;

    @Nullable
    Trace freedBy;
    /** The report has ended, so the same pid crashing again is another run. */
    boolean complete;

    /** The pid is that of a rank which the launcher killed, while the signal is another's. */
    boolean namesBystander;

    private @Nullable Stack best;

    PartialCrash(Reporter format, RuleMatch hit) {
        this.format = format;

        heading = hit.wholeLine();
        rank = hit.rank();
        reporters = EnumSet.of(format);
    }

    long line() {
        return heading.line();
    }

    void signal(@Nullable String name) {
        if (signal == null) signal = name;
    }

    void address(long value) {
        if (address == null) address = value;
    }

    void say(String message) {
        if (!message.isBlank() && messages.size() < MAX_MESSAGES && !messages.contains(message)) messages.add(message);
    }

    Trace trace(Reporter printer, RuleMatch hit) {
        Trace trace = new Trace(printer, hit);
        traces.add(trace);
        return trace;
    }

    boolean hasTrace(Reporter printer) {
        return traces.stream().anyMatch(trace -> trace.format == printer);
    }

    void absorb(PartialCrash other) {
        signal(other.signal);
        if (other.address != null) address(other.address);
        if (pid == Frame.UNKNOWN) pid = other.pid;
        if (host == null) host = other.host;
        if (rank < 0) rank = other.rank;
        if (other.kind != Kind.NOTICE) other.messages.forEach(this::say);
        reporters.addAll(other.reporters);
        if (traces.addAll(other.traces)) best = null;
    }

    /** The stack that says most. Ask only after reading has ended. */
    Optional<Stack> stack() {
        if (best == null) {
            best = traces.stream()
                    .filter(trace -> !trace.frames.isEmpty())
                    .map(trace -> Stack.of(trace.format, trace.frames))
                    .max(Comparator.comparingInt(PartialCrash::detail))
                    .orElse(null);
        }
        return Optional.ofNullable(best);
    }

    private static int detail(Stack stack) {
        int named = stack.firstNamed().map(frame -> frame.line() > 0 ? 4 : 2).orElse(0);
        return named + (stack.frames().size() > 1 ? 1 : 0);
    }

    Crash finish() {
        // With other signals, what is printed as the address is the program counter.
        boolean dataFault = signal == null
                || signal.equals("SIGSEGV")
                || signal.equals("SIGBUS")
                || signal.startsWith("EXCEPTION_");
        Stack freed = freedBy == null || freedBy.frames.isEmpty() ? null : Stack.of(freedBy.format, freedBy.frames);
        return new Crash(
                format,
                Set.copyOf(reporters),
                heading,
                host,
                pid > 0 && !namesBystander ? pid : null,
                rank >= 0 ? rank : null,
                signal,
                dataFault ? address : null,
                List.copyOf(messages),
                stack().orElse(null),
                freed);
    }

    /** Whether two reports may be one rank's. A negative rank is not known. */
    static boolean ranksAgree(int one, int other) {
        return one < 0 || other < 0 || one == other;
    }
}
