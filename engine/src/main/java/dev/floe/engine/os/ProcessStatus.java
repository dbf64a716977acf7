package dev.floe.engine.os;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * What {@code /proc/PID/stat} says.
 *
 * @param state the kernel's letter, such as R, S, T or Z
 * @param cpuTicks the processor time of all its threads, in the program and in the kernel
 * @param startTicks when it started, in clock ticks since boot
 * @param caughtSignals a bit for each signal that has a handler, the lowest for signal 1
 */
public record ProcessStatus(char state, long parent, long cpuTicks, long startTicks, long caughtSignals) {
    private static final int MAX_BYTES = 2048;

    /** Takes a pid, or {@code self}. */
    public static ProcessStatus of(String process) throws IOException {
        byte[] bytes = new byte[MAX_BYTES];
        String line;
        // The kernel gives the line in one read, and tools ask for thousands of ranks.
        try (InputStream file = new FileInputStream("/proc/" + process + "/stat")) {
            line = new String(bytes, 0, Math.max(0, file.read(bytes)), StandardCharsets.ISO_8859_1);
        }
        // The command's name may hold spaces and brackets.
        int nameEnd = line.lastIndexOf(')');
        if (nameEnd < 0) throw new EOFException("the process ended while it was read");
        String[] fields = line.substring(nameEnd + 2).split(" ", 33);
        return new ProcessStatus(
                fields[0].charAt(0),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[11]) + Long.parseLong(fields[12]),
                Long.parseLong(fields[19]),
                Long.parseUnsignedLong(fields[31]));
    }

    public static Optional<ProcessStatus> of(long pid) {
        try {
            return Optional.of(of(Long.toString(pid)));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    public boolean isDead() {
        return state == 'Z' || state == 'X';
    }

    /** Whether a signal or a debugger holds it. */
    public boolean isStopped() {
        return state == 'T' || state == 't';
    }

    public boolean catches(int signal) {
        return (caughtSignals >> (signal - 1) & 1) != 0;
    }
}
