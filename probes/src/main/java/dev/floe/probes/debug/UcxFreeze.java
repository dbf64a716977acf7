package dev.floe.probes.debug;

import dev.floe.engine.os.ProcessStatus;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.Proc;
import java.io.IOException;
import java.util.List;

/** Tells without a debugger whether UCX has frozen a process. Its threads then all sleep in {@code pause}. */
public final class UcxFreeze {
    private static final int SIGUSR1 = 10;
    // The return address of pause lies within these.
    private static final int STACK_WORDS = 8;

    private UcxFreeze() {}

    public static boolean holds(long pid, ProcessStatus status) {
        // UCX parks the other threads with this signal.
        if (status.state() != 'S' || !status.catches(SIGUSR1)) return false;
        if (!Proc.text(Proc.of(pid, "wchan")).orElse("").contains("pause")) return false;
        // A program may pause of its own accord, so the caller decides.
        // The line ends with the stack pointer and the pc.
        List<String> call =
                List.of(Proc.text(Proc.of(pid, "syscall")).orElse("").split(" ", -1));
        try (ProcessMemory memory = new ProcessMemory(pid)) {
            if (call.size() < 3) return false;
            long stack = Long.parseUnsignedLong(call.get(call.size() - 2).substring("0x".length()), 16);
            MemoryMap map = MemoryMap.of(pid);
            for (int i = 0; i < STACK_WORDS; i++) {
                String library = Text.fileName(map.fileAt(memory.word(stack + (long) i * Long.BYTES)));
                if (library.startsWith("libucs")) return true;
            }
            return false;
        } catch (IOException noPtrace) {
            return Proc.environment(pid).getOrDefault("UCX_HANDLE_ERRORS", "").contains("freeze");
        }
    }
}
