package dev.floe.probes.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Errno;
import dev.floe.probes.os.Proc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Reads the memory of a sibling process and traces it, as one rank or a debugger would. Yama lets a parent do both to
 * its child, so only a sibling gives the true answer.
 */
final class SiblingTrial {
    private static final int PTRACE_SEIZE = 0x4206;

    private SiblingTrial() {}

    static void main(String[] arguments) {
        long pid = Long.parseLong(arguments[0]);
        report("process_vm_readv", read(pid));
        report("ptrace", CFunction.libc("ptrace").callLong(PTRACE_SEIZE, pid, 0, 0));
    }

    private static long read(long pid) {
        long address = Proc.lines(Proc.of(pid, "maps")).stream()
                .filter(line -> line.endsWith("[stack]"))
                .map(line -> Long.parseUnsignedLong(line.split("[- ]")[1], 16) - Long.BYTES)
                .findFirst()
                .orElse(0L);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment local =
                    arena.allocateFrom(JAVA_LONG, arena.allocate(JAVA_LONG).address(), Long.BYTES);
            MemorySegment remote = arena.allocateFrom(JAVA_LONG, address, Long.BYTES);
            return CFunction.libc("process_vm_readv").callLong(pid, local.address(), 1, remote.address(), 1, 0);
        }
    }

    private static void report(String call, long result) {
        System.out.println(call + ": " + (result >= 0 ? "works" : Errno.describe((int) -result)));
    }
}
