package dev.floe.probes.debug;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Where a 64-bit CPython keeps what a stack trace needs, as offsets in bytes.
 *
 * @param minor the 12 of 3.12
 * @param interpreters in {@code _PyRuntime}
 * @param threads in an interpreter
 */
record PythonLayout(int minor, int interpreters, int threads, ThreadState thread, Frame frame, Code code) {
    private static final int ABSENT = -1;

    /**
     * {@code PyThreadState}.
     *
     * @param id of its {@code pthread_t} up to 3.10, and from then on of the kernel's id
     * @param inCFrame where the frame is in the structure that {@code frame} points to, in 3.11 and 3.12
     */
    record ThreadState(int next, int id, int frame, int inCFrame) {}

    /** A frame. Only from 3.12 on does an {@code owner} matter. */
    record Frame(int previous, int code, int instruction, int owner) {}

    /** {@code PyCodeObject}. Its instructions are part of it from 3.11 on. */
    record Code(int file, int name, int firstLine, int lineTable, int instructions) {}

    /** Throws for a version or a build that is not known. */
    static PythonLayout of(int minor, ProcessMemory memory, long runtime) throws IOException {
        return switch (minor) {
            case 8, 9, 10 ->
                new PythonLayout(
                        minor,
                        32,
                        8,
                        new ThreadState(8, 176, 24, ABSENT),
                        new Frame(24, 32, minor == 10 ? 96 : 104, ABSENT),
                        new Code(104, 112, 40, 120, ABSENT));
            case 11 ->
                new PythonLayout(
                        minor,
                        40,
                        16,
                        new ThreadState(8, 160, 56, 8),
                        new Frame(48, 32, 56, ABSENT),
                        new Code(112, 120, 72, 136, 184));
            case 12 ->
                new PythonLayout(
                        minor,
                        40,
                        72,
                        new ThreadState(8, 144, 56, 0),
                        new Frame(8, 0, 56, 70),
                        new Code(112, 120, 68, 136, 192));
            case 13 -> published(minor, memory.bytes(runtime, 512), 21, 29, 35);
            case 14 -> published(minor, memory.bytes(runtime, 512), 24, 32, 40);
            default -> throw new IOException("Python 3." + minor + " is not known");
        };
    }

    /** From 3.13 on the runtime begins with a table of offsets. The numbers say at which word each group starts. */
    private static PythonLayout published(int minor, ByteBuffer table, int thread, int frame, int code)
            throws IOException {
        int[] at = new int[table.limit() / Long.BYTES];
        Arrays.setAll(at, word -> (int) table.getLong(word * Long.BYTES));
        boolean hasTable = table.slice(0, Long.BYTES).equals(StandardCharsets.US_ASCII.encode("xdebugpy"));
        boolean freeThreaded = at[2] != 0;
        if (!hasTable || freeThreaded) throw new IOException("this build of Python is not known");
        return new PythonLayout(
                minor,
                at[5],
                at[9],
                new ThreadState(at[thread], at[thread + 4], at[thread + 2], ABSENT),
                new Frame(at[frame], at[frame + 1], at[frame + 2], at[frame + 4]),
                new Code(at[code], at[code + 1], at[code + 4], at[code + 3], at[code + 8]));
    }

    /** Where a string's characters begin. */
    int characters(boolean ascii) {
        if (minor >= 12) return ascii ? 40 : 56;
        return ascii ? 48 : 72;
    }
}
