package dev.floe.probes.debug;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What gdb is opened on: a process, or a core dump with its program.
 *
 * @param pid 0 for a core dump
 * @param core null for a process
 * @param arguments what names it on gdb's command line
 */
record Debuggee(long pid, @Nullable CoreFile core, List<String> arguments) {
    static Debuggee live(long pid) {
        return new Debuggee(pid, null, List.of("-p", Long.toString(pid)));
    }

    static Debuggee dumped(CoreFile core, Path program) {
        Path file = core.path().toAbsolutePath();
        return new Debuggee(0, core, List.of("--se=" + program.toAbsolutePath(), "--core=" + file));
    }

    boolean isLive() {
        return core == null;
    }

    MemoryMap map() {
        return core == null ? MemoryMap.of(pid) : core.map();
    }

    ProcessMemory memory() throws IOException {
        return core == null
                ? new ProcessMemory(pid)
                : new ProcessMemory(core.path().toString(), core::offsetOf);
    }

    /** Gives {@code process 123}, or the dump's path. */
    String name() {
        return core == null ? "process " + pid : core.path().toString();
    }
}
