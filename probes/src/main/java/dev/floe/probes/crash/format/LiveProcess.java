package dev.floe.probes.crash.format;

import dev.floe.probes.crash.text.Quote;
import org.jspecify.annotations.Nullable;

/**
 * A live process, as a debugger has shown it.
 *
 * @param call the outermost call of MPI, UCX or NCCL, or an empty text if it is in none
 * @param caller the program's frame below that call, or else its innermost one
 * @param quote the line of the log on which that call stands
 */
public record LiveProcess(
        Quote quote, @Nullable Integer rank, @Nullable Integer pid, String call, String caller) {
    public boolean isInCall() {
        return !call.isEmpty();
    }

    LiveProcess calledBy(String site) {
        return new LiveProcess(quote, rank, pid, call, site);
    }
}
