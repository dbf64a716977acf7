package dev.floe.probes.crash.format;

import dev.floe.probes.crash.format.PartialCrash.Kind;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import dev.floe.probes.crash.stack.Reporter;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** gdb sessions. Of all the stacks that one prints for a process, it keeps the one that crashed. */
final class Gdb extends LogFormat {
    private static final Pattern FATAL = Pattern.compile("SIG(?:SEGV|BUS|ILL|FPE|ABRT|SYS|TRAP|XCPU|XFSZ)");
    private static final Pattern SIGNALLED = loose("(?:Program|Thread (\\d{1,9}+)(?:\\.\\d++)? (?:\"[^\"]*+\")?) \\z");
    private static final Pattern WAITING = Pattern.compile(
            "(?i).*(?:poll|wait|sleep|yield|futex|select|pause|lock|progress|accept|syscall).*|_*(?:GI_+)?(?:libc_)?(?:read|recv\\w*)");

    /** One debugged process. */
    private static final class Session {
        @Nullable
        PartialCrash partial;

        @Nullable
        Trace trace;

        @Nullable
        Trace best;

        int bestScore;
        boolean stoppedByUser;
        boolean signalled;
        boolean threadAnnounced;
        int signalledThread = Frame.UNKNOWN;
        int thread = Frame.UNKNOWN;
        int lwp = Frame.UNKNOWN;
    }

    private final PartialCrashes partials;
    private final Map<Integer, Session> byLabel = new HashMap<>();

    private final LiveStacks live;

    Gdb(PartialCrashes partials, LiveStacks live) {
        this.live = live;
        this.partials = partials;
        cue("received signal SIG", "terminated with signal", "_sigfault");
        rule(
                "received signal SIG",
                "received signal (SIG\\w++),",
                hit -> hit.before(SIGNALLED).ifPresent(who -> signal(hit.group(1), who.decimal(1), hit)));
        rule(
                "Program terminated with signal",
                "Program terminated with signal (?:(SIG\\w++)|(\\d{1,2}+)),",
                this::terminated);
        rule("Breakpoint 0", "Breakpoint [\\d.]++,", hit -> restart(hit).stoppedByUser = true);
        rule("hread 0", "hread (\\d{1,9}+) \\((?:Thread 0x\\h++ \\()?(?:LWP|process) (\\d{1,9}+)\\)", this::thread);
        rule(
                "si_code =",
                "si_code = (-?\\d{1,9}+),(?s:.){0,1500}?_sigfault = \\{ si_addr = (0x\\h{1,16}+)",
                this::address);
    }

    private Session session(RuleMatch hit) {
        return byLabel.computeIfAbsent(hit.rank(), _ -> new Session());
    }

    private Session restart(RuleMatch hit) {
        Session session = new Session();
        byLabel.put(hit.rank(), session);
        return session;
    }

    private void terminated(RuleMatch hit) {
        String name = hit.optional(1) != null ? hit.group(1) : Signals.name(hit.decimal(2), "");
        // After "continue", gdb says this of the signal that it has already reported.
        boolean known = session(hit).signalled
                && hit.text()
                        .substring(hit.end(), Math.min(hit.limit(), hit.end() + 80))
                        .contains("no longer");
        if (!known) signal(name, 1, hit);
    }

    private void signal(String name, int thread, RuleMatch hit) {
        Session session = restart(hit);
        session.stoppedByUser = !FATAL.matcher(name).matches();
        if (session.stoppedByUser) return;
        session.signalled = true;
        session.signalledThread = thread;
        session.partial = partials.begin(Reporter.GDB, hit);
        session.partial.signal(name);
    }

    private void thread(RuleMatch hit) {
        Session session = session(hit);
        if (session.trace != null && hit.line() - session.trace.lastLine > 200) session = restart(hit);
        session.threadAnnounced = true;
        live.announceThread(hit);
        session.thread = hit.decimal(1);
        session.lwp = hit.decimal(2);
    }

    private void address(RuleMatch hit) {
        PartialCrash partial = session(hit).partial;
        int code = hit.decimal(1);
        if (partial == null || code <= 0) return;
        if (code == 128) partial.say("Sent by the kernel");
        partial.address(hit.hex(2));
    }

    /** Whether a frame that has lost its arguments still fits the stack being read. */
    boolean expects(Frame frame, RuleMatch hit) {
        Session session = session(hit);
        if (session.trace == null) return session.signalled && frame.number() == 0;
        return frame.number() == session.trace.nextNumber() && hit.line() - session.trace.lastLine < 12;
    }

    void add(Frame frame, RuleMatch hit) {
        Session session = session(hit);
        if (frame.number() == 0 && isAnotherProcess(session, frame)) session = restart(hit);
        if (frame.number() == 0 || session.trace == null) {
            session.trace = new Trace(Reporter.GDB, hit);
            session.threadAnnounced = false;
        }
        Trace trace = session.trace;
        // "up" and "frame" repeat what "bt" has shown.
        if (frame.number() < trace.nextNumber()) return;
        trace.add(frame, hit);
        int score = score(session, trace, frame, live.isAttached(hit));
        if (score > session.bestScore || (score > 0 && score == session.bestScore && extendsBest(session, trace)))
            keep(session, trace, score, hit);
    }

    private static boolean isAnotherProcess(Session session, Frame top) {
        if (session.trace == null || session.threadAnnounced || session.trace.frames.size() < 2) return false;
        Frame previous = session.trace.frames.getFirst();
        return previous.number() > 0
                || previous.pc() != top.pc()
                || !previous.name().equals(top.name());
    }

    /** How strongly a stack, as read up to this frame, looks like the one that crashed. */
    private static int score(Session session, Trace trace, Frame frame, boolean attached) {
        if (HandlerFrames.reports(frame) && !frame.name().startsWith("ucs_debug_stop")) {
            // UCX stops the other threads with a signal too.
            boolean bystander =
                    trace.frames.stream().anyMatch(above -> above.name().startsWith("ucs_debug_stop_handler"));
            if (!bystander) return 4;
        }
        if (session.stoppedByUser) return 0;
        if (session.signalled)
            return session.thread == Frame.UNKNOWN || session.thread == session.signalledThread ? 3 : 1;
        return attached || WAITING.matcher(trace.frames.getFirst().name()).matches() ? 0 : 2;
    }

    private static boolean extendsBest(Session session, Trace trace) {
        Trace best = session.best;
        return best != null
                && trace.frames.size() > best.frames.size()
                && trace.frames.getFirst().pc() == best.frames.getFirst().pc();
    }

    private void keep(Session session, Trace trace, int score, RuleMatch hit) {
        if (session.partial == null) {
            session.partial = partials.begin(Reporter.GDB, Kind.BARE_STACK, hit);
        }
        session.best = trace;
        session.bestScore = score;
        session.partial.thread = session.lwp;
        session.partial.traces.clear();
        session.partial.traces.add(trace);
    }
}
