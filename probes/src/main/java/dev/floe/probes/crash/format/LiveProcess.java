package dev.floe.probes.crash.format;

import org.jspecify.annotations.Nullable;

/**
 * A live process, as a debugger has shown it.
 *
 * @param call the outermost call of MPI, UCX or NCCL, or an empty text if it is in none
 * @param caller the program's frame below that call, or else its innermost one
 * @param line where that call stands in the log
 * @param text that line
 */
public record LiveProcess(
        String log,
        long line,
        String text,
        @Nullable Integer rank,
        @Nullable Integer pid,
        String call,
        String caller) {
    public boolean isInCall() {
        return !call.isEmpty();
    }

    public LiveProcess in(String name) {
        return new LiveProcess(name, line, text, rank, pid, call, caller);
    }

    LiveProcess calledBy(String site) {
        return new LiveProcess(log, line, text, rank, pid, call, site);
    }
}
