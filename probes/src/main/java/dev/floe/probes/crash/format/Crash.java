package dev.floe.probes.crash.format;

import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import dev.floe.probes.crash.text.Quote;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One crashed process.
 *
 * @param format who reported it first
 * @param reporters everyone who reported it
 * @param heading the line where the first report begins
 * @param address the data address that faulted
 * @param freedBy where a memory checker saw that address freed
 */
public record Crash(
        Reporter format,
        Set<Reporter> reporters,
        Quote heading,
        @Nullable String host,
        @Nullable Integer pid,
        @Nullable Integer rank,
        @Nullable String signal,
        @Nullable Long address,
        List<String> messages,
        @Nullable Stack stack,
        @Nullable Stack freedBy) {
    public Crash with(@Nullable Stack newStack, @Nullable Stack newFreedBy) {
        return new Crash(format, reporters, heading, host, pid, rank, signal, address, messages, newStack, newFreedBy);
    }

    public @Nullable String hexAddress() {
        return address == null ? null : "0x" + Long.toHexString(address);
    }

    /** Whether all that is known is a signal with which launchers end the other ranks. */
    public boolean wasCleanedUp() {
        return stack == null && ("SIGKILL".equals(signal) || "SIGTERM".equals(signal));
    }
}
