package dev.floe.probes.debug;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What gdb is opened on: a process, or a core dump with its program. */
sealed interface Debuggee {
    /** What names it on gdb's command line. */
    List<String> arguments();

    MemoryMap map();

    ProcessMemory memory() throws IOException;

    /** Gives {@code process 123}, or the dump's path. */
    String name();

    record Live(long pid) implements Debuggee {
        @Override
        public List<String> arguments() {
            return List.of("-p", Long.toString(pid));
        }

        @Override
        public MemoryMap map() {
            return MemoryMap.of(pid);
        }

        @Override
        public ProcessMemory memory() throws IOException {
            return new ProcessMemory(pid);
        }

        @Override
        public String name() {
            return "process " + pid;
        }
    }

    record Dumped(CoreFile core, Path program) implements Debuggee {
        @Override
        public List<String> arguments() {
            return List.of(
                    "--se=" + program.toAbsolutePath(), "--core=" + core.path().toAbsolutePath());
        }

        @Override
        public MemoryMap map() {
            return core.map();
        }

        @Override
        public ProcessMemory memory() throws IOException {
            return new ProcessMemory(core.path().toString(), core::offsetOf);
        }

        @Override
        public String name() {
            return core.path().toString();
        }
    }
}
