package dev.floe.probes.debug;

import java.util.List;
import java.util.regex.Pattern;

/**
 * One thread as gdb sees it.
 *
 * @param number gdb's number for it
 * @param id the kernel's
 * @param frames innermost first, so that an index is gdb's frame number
 */
record NativeThread(int number, long id, String name, List<NativeFrame> frames) {
    static final String SIGNAL_FRAME = "<signal handler called>";

    private static final Pattern DYING = Pattern.compile("(__GI_)?_*(pthread_kill\\w*|g?raise|gsignal|abort"
            + "|assert_fail\\w*|libc_message\\w*|malloc_printerr|ucs_fatal_error\\w*|ucs_handle_error)");

    /** UCX parks every thread of a failed process, but only the one that failed passes through its error handler. */
    boolean isFrozenByUcx() {
        return frames.stream().anyMatch(frame -> frame.function().equals("ucs_handle_error"));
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

    /** The frames from one on, up to the first of Java code, beyond which gdb only guesses. */
    List<NativeFrame> framesFrom(int first) {
        return frames.stream()
                .skip(first)
                .takeWhile(frame -> !frame.function().equals(NativeFrame.UNKNOWN)
                        || !frame.library().isEmpty())
                .toList();
    }
}
