package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.HandlerFrames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stacks of processes that still run, from gdb, gstack, eu-stack or lldb. Each process gives one {@link LiveProcess}. */
final class LiveStacks extends LogFormat {
    private static final int MAX_PROCESSES = 20_000;
    private static final int MAX_FRAMES = 128;
    private static final Pattern MPI_CALL = Pattern.compile("P?MPI_[A-Z][a-z]\\w*|p?mpi_[a-z]\\w*_|ompi_\\w+_f");
    private static final Pattern OTHER_CALL = Pattern.compile("ucp_\\w+|nccl[A-Z]\\w+|shmem_\\w+");
    // A stack that was cut short, or has no symbols, shows the library and not the call.
    private static final Pattern INSIDE = Pattern.compile(
            "(?:MPI[RDC]\\w*|ompi|opal|mca|uct|OPAL_MCA\\w*|PMIx?|psm[23]?)_\\w+ .*|\\S* lib(?:mpi|open-pal|ucp|uct|nccl|fabric)\\w*\\..*");
    private static final String UNNAMED_CALL = "an MPI call";
    private static final Pattern WAITING = Pattern.compile(
            "(?i).*(?:poll|wait|sleep|yield|futex|select|pause|lock|progress|spin|cq_read|clock_gettime|gettimeofday|barrier|fence).*|_*(?:GI_+)?(?:libc_)?(?:read|recv)");

    private static final class Draft {
        int rank;
        int pid = Frame.UNKNOWN;
        boolean attached;
        boolean threadAnnounced;
        final List<Frame> frames = new ArrayList<>();

        @Nullable
        LiveProcess best;

        boolean bestIsOfThisThread;
        boolean waits;
    }

    private final List<Draft> processes = new ArrayList<>();
    private final Map<Integer, Draft> byLabel = new HashMap<>();

    LiveStacks() {
        cue("Attaching to process", "STACK TRACE FOR", "frame #0", "gdb -p", "stack 0", "stack -p");
        rule(
                List.of("Attaching to", "gdb -", "gdb attach", "process attach", "pstack", "gstack", "eu-stack"),
                "(?:Attaching to (?:program: \\S+ )?process|gdb [^\\n]{0,80}?(?:-p|-pid=?|attach)|process attach (?:--pid|-p)|[pg]stack|eu-stack -p) (\\d{1,9}+)",
                hit -> attach(hit, hit.rank(), hit.decimal(1)));
        rule(
                "STACK TRACE FOR PROC",
                "STACK TRACE FOR PROC \\S*,(\\d{1,9}+)] \\([^,]*+, PID (\\d{1,9}+)",
                hit -> attach(hit, hit.decimal(1), hit.decimal(2)));
        rule(
                "frame #0",
                "frame #(\\d{1,9}+): 0x\\h++ ([^\\s`]++)`([^\\s(]++)(?:[^\\n]*? at ([^\\s:]++):(\\d{1,9}+))?",
                hit -> add(
                        Frame.at(Frame.UNKNOWN)
                                .numbered(hit.decimal(1))
                                .in(hit.group(2), Frame.UNKNOWN)
                                .named(hit.group(3))
                                .from(hit.optional(4), hit.decimal(5)),
                        hit));
    }

    /** Whether a stack that has no signal shows a wait inside MPI, rather than a crash whose heading is lost. */
    static boolean waitsInCall(List<Frame> frames) {
        return frames.stream().noneMatch(HandlerFrames::reports)
                && frames.stream().anyMatch(frame -> isCall(frame) || isInside(frame))
                && frames.stream()
                        .filter(frame -> frame.function() != null)
                        .limit(3)
                        .anyMatch(frame -> WAITING.matcher(frame.name()).matches());
    }

    private static boolean isInside(Frame frame) {
        return INSIDE.matcher(frame.name() + " " + frame.library()).matches();
    }

    private static boolean isCall(Frame frame) {
        return MPI_CALL.matcher(frame.name()).matches()
                || OTHER_CALL.matcher(frame.name()).matches();
    }

    private void attach(RuleMatch hit, int rank, int pid) {
        Draft process = byLabel.get(hit.rank());
        if (process == null || process.pid != pid) process = begin(hit);
        process.rank = rank;
        process.pid = pid;
        process.attached = true;
    }

    private Draft begin(RuleMatch hit) {
        Draft process = new Draft();
        process.rank = hit.rank();
        if (processes.size() < MAX_PROCESSES) processes.add(process);
        byLabel.put(hit.rank(), process);
        return process;
    }

    boolean isAttached(RuleMatch hit) {
        Draft process = byLabel.get(hit.rank());
        return process != null && process.attached;
    }

    /** The next stack is another thread's, and not another process's. */
    void announceThread(RuleMatch hit) {
        Draft process = byLabel.get(hit.rank());
        if (process != null) process.threadAnnounced = true;
    }

    void add(Frame frame, RuleMatch hit) {
        Draft process = byLabel.get(hit.rank());
        if (process == null) process = begin(hit);
        if (frame.number() == 0) {
            // Only one thread of a process has main on its stack.
            boolean sawMain = process.frames.stream().anyMatch(own -> own.name().matches("main|MAIN_+"));
            boolean another = process.threadAnnounced ? sawMain && !process.attached : process.frames.size() > 1;
            if (another) process = begin(hit);
            process.frames.clear();
            process.bestIsOfThisThread = false;
            process.threadAnnounced = false;
        }
        if (process.frames.size() == MAX_FRAMES) return;
        process.frames.add(frame);
        note(process, frame, hit);
    }

    /** The outermost call names the wait. A thread in a named call says more than the library's own threads. */
    private static void note(Draft process, Frame frame, RuleMatch hit) {
        LiveProcess best = process.best;
        List<Frame> frames = process.frames;
        String known = best == null ? "" : best.call();
        boolean named = !known.isEmpty() && !known.equals(UNNAMED_CALL);
        if (MPI_CALL.matcher(frame.name()).matches() || (isCall(frame) && !known.startsWith("MPI_"))) {
            waitIn(callName(frame.name()), process, hit);
        } else if (isInside(frame)) {
            if (best == null) waitIn(UNNAMED_CALL, process, hit);
        } else if (best != null && best.caller().isEmpty() && process.bestIsOfThisThread) {
            if (!HandlerFrames.isRuntime(frame)) process.best = best.calledBy(site(frame));
        } else if (!named && !process.bestIsOfThisThread && frame.name().matches("main|MAIN_+")) {
            Frame own = frames.stream()
                    .filter(above -> !HandlerFrames.isRuntime(above))
                    .findFirst()
                    .orElse(frame);
            process.best = describe(process, "", hit).calledBy(site(own));
            process.waits = false;
        }
    }

    private static void waitIn(String call, Draft process, RuleMatch hit) {
        process.waits = waitsInCall(process.frames)
                || (process.attached && process.frames.stream().noneMatch(HandlerFrames::reports));
        process.best = describe(process, call, hit);
        process.bestIsOfThisThread = true;
    }

    private static LiveProcess describe(Draft process, String call, RuleMatch hit) {
        return new LiveProcess(
                hit.wholeLine(),
                process.rank < 0 ? null : process.rank,
                process.pid < 0 ? null : process.pid,
                call,
                "");
    }

    /** Fortran's bindings and the profiling interface name the same call otherwise. */
    private static String callName(String function) {
        if (!MPI_CALL.matcher(function).matches()) return function;
        String name = function.replaceFirst("(?i)^[po]?mpi_", "").replaceFirst("(?:_f08|_f)?_*$", "");
        return "MPI_" + name.substring(0, Math.min(1, name.length())).toUpperCase(Locale.ROOT)
                + name.substring(Math.min(1, name.length()));
    }

    private static String site(Frame frame) {
        return frame.label()
                + (frame.file() == null || frame.line() < 0 ? "" : " at " + frame.file() + ":" + frame.line());
    }

    /** Every process, if one of them waits. */
    List<LiveProcess> waiters() {
        if (processes.stream().noneMatch(process -> process.waits)) return List.of();
        return processes.stream()
                .flatMap(process -> Stream.ofNullable(process.best))
                .toList();
    }
}
