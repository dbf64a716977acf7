package dev.floe.probes.debug;

import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One thread as gdb sees it.
 *
 * @param number gdb's number for it
 * @param id the kernel's
 * @param frames innermost first, so that an index is gdb's frame number
 * @param python the frames of its Python code, innermost first
 */
record NativeThread(int number, long id, String name, List<NativeFrame> frames, List<NativeFrame> python) {
    static final String SIGNAL_FRAME = "<signal handler called>";

    private static final Pattern DYING = Pattern.compile("(__GI_)?_*(pthread_kill\\w*|g?raise|gsignal|abort"
            + "|assert_fail\\w*|libc_message\\w*|malloc_printerr|ucs_fatal_error\\w*|ucs_handle_error)");

    /** UCX parks every thread of a failed process, but only the one that failed passes through its error handler. */
    boolean isFrozenByUcx() {
        return frames.stream().anyMatch(frame -> frame.function().equals("ucs_handle_error"));
    }

    private boolean isHeldBy(String function) {
        return frames.stream()
                .anyMatch(frame -> frame.isInMonitor() && frame.function().startsWith(function));
    }

    /** The number of the first frame past the signal handlers and the machinery of an abort. */
    int faultingFrame() {
        int first = 0;
        for (int i = 0; i < frames.size(); i++) {
            String function = frames.get(i).function();
            if (function.equals(SIGNAL_FRAME) || DYING.matcher(function).matches()) first = i + 1;
        }
        return Math.min(first, Math.max(0, frames.size() - 1));
    }

    boolean isMonitors() {
        return name.equals("floe-monitor");
    }

    /** Its stack for people: without the handlers that hold it, and with Python's frames in place of the interpreter's. */
    List<NativeFrame> shownFrames() {
        return withPython(framesFrom(firstFrame()), python);
    }

    static List<NativeFrame> withPython(List<NativeFrame> own, List<NativeFrame> python) {
        if (python.isEmpty()) return own;
        List<NativeFrame> shown = new ArrayList<>();
        boolean placed = false;
        for (NativeFrame frame : own) {
            if (!placed && frame.function().startsWith("_PyEval_EvalFrame")) placed = shown.addAll(python);
            if (!frame.isInPython() && (!placed || frame.isUsers())) shown.add(frame);
        }
        if (!placed) shown.addAll(python);
        return shown;
    }

    Optional<MpiCall> call() {
        return callIn(shownFrames());
    }

    /** Where the program's own code is, such as {@code solver.c:12}; empty if the thread runs none. */
    String location() {
        List<NativeFrame> shown = shownFrames();
        List<NativeFrame> users = shown.stream()
                .skip(callIn(shown).map(MpiCall::caller).orElse(0))
                .filter(NativeFrame::isUsers)
                .toList();
        if (users.isEmpty()) return "";
        NativeFrame innermost = users.getFirst();
        return users.stream()
                .filter(frame -> frame.line() > 0)
                .findFirst()
                .map(frame -> Text.fileName(frame.file()) + ":" + frame.line()
                        + (frame.equals(innermost) ? "" : " (through " + innermost.name() + ")"))
                .orElse(innermost.describe() + " (build with -g for the line)");
    }

    /** The number of the frame to open gdb in: the innermost of the user's that has a line, if there is one. */
    int usersFrame() {
        int first = firstFrame()
                + callIn(framesFrom(firstFrame())).map(MpiCall::caller).orElse(0);
        List<Integer> users = IntStream.range(first, frames.size())
                .filter(i -> frames.get(i).isUsers())
                .boxed()
                .toList();
        return users.stream()
                .filter(i -> frames.get(i).line() > 0)
                .findFirst()
                .orElse(users.isEmpty() ? Math.clamp(frames.size() - 1L, 0, first) : users.getFirst());
    }

    /** The frame in which a thread that has failed is to be looked at. */
    int usersFrameAtFault() {
        int first = faultingFrame();
        return first + usersFrameAtFault(framesFrom(first)).orElse(Math.max(0, usersFrame() - first));
    }

    /** The innermost frame of the user's own source. Under an MPI call, that can only be a callback. */
    static OptionalInt usersFrameAtFault(List<NativeFrame> frames) {
        int caller = callIn(frames).map(MpiCall::caller).orElse(0);
        String program = caller < frames.size() ? frames.get(caller).library() : "";
        return IntStream.range(0, frames.size())
                .filter(i -> frames.get(i).isUsers() && frames.get(i).line() > 0)
                .filter(i -> i >= caller || frames.get(i).library().equals(program))
                .boxed()
                .min(Comparator.comparing(i -> frames.get(i).hasSystemSource()))
                .map(OptionalInt::of)
                .orElse(OptionalInt.empty());
    }

    private int firstFrame() {
        return isFrozenByUcx() || isHeldBy("park_thread") || isHeldBy("handle_fault") ? faultingFrame() : 0;
    }

    static Optional<MpiCall> callIn(List<NativeFrame> frames) {
        return MpiCall.in(frames.stream().map(NativeFrame::label).toList());
    }

    /** The frames from one on, up to the first of Java code, beyond which gdb only guesses. */
    List<NativeFrame> framesFrom(int first) {
        int end = first;
        // The innermost may be in the kernel's vDSO, which is no file either.
        while (end < frames.size() && (end == 0 || !frames.get(end).name().equals(NativeFrame.UNKNOWN))) end++;
        return frames.subList(first, end);
    }
}
