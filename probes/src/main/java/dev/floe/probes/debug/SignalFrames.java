package dev.floe.probes.debug;

import dev.floe.probes.debug.CoreFile.Segment;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds in a core dump of x86-64 the registers that the kernel saved when a page fault first went to a handler.
 *
 * @param status the note of the thread that failed
 */
record SignalFrames(CoreFile core, ByteBuffer status) {
    // Offsets in a thread's note.
    private static final int STATUS_PC = 240;
    private static final int STATUS_STACK_POINTER = 264;

    // Offsets in struct sigcontext, from its stack pointer.
    private static final int PC = 8;
    private static final int CODE_SEGMENT = 24;
    private static final int TRAP = 40;
    private static final int FAULT_ADDRESS = 56;
    private static final int CONTEXT_BYTES = 64;

    private static final int USER_CODE = 0x33;
    private static final int PAGE_FAULT = 14;
    private static final int HANDLER_STACK_BYTES = 1 << 16;
    private static final int STEP_BYTES = 1 << 20;
    private static final long MAX_SEARCHED_BYTES = 2L << 30;

    /** Takes the signal that the process has sent itself. */
    Optional<SignalCause> find(int signal) throws IOException {
        if (!SignalCause.isAboutMemory(signal) || status.limit() < STATUS_STACK_POINTER + Long.BYTES)
            return Optional.empty();
        long stackPointer = status.getLong(STATUS_STACK_POINTER);
        long pc = status.getLong(STATUS_PC);
        // A handler that has returned has left its frame on the stack, or on one for signals, which may be anywhere.
        List<Segment> likeliestFirst = core.segments().stream()
                .filter(Segment::writable)
                .sorted(Comparator.comparing((Segment segment) -> !holds(segment, stackPointer))
                        .thenComparingLong(Segment::bytes))
                .toList();
        long searched = 0;
        for (Segment segment : likeliestFirst) {
            for (long from = 0; from < segment.bytes() && searched < MAX_SEARCHED_BYTES; from += STEP_BYTES) {
                ByteBuffer memory;
                try {
                    memory = core.read(
                            segment.offset() + from, Math.min(STEP_BYTES + CONTEXT_BYTES, segment.bytes() - from));
                } catch (EOFException _) {
                    break;
                }
                searched += memory.limit();
                for (int at = 0; at + CONTEXT_BYTES <= memory.limit(); at += Long.BYTES) {
                    if (memory.getLong(at + TRAP) != PAGE_FAULT || memory.getShort(at + CODE_SEGMENT) != USER_CODE)
                        continue;
                    long above = segment.address() + from + at - stackPointer;
                    boolean stillRuns = above > 0
                            && above < HANDLER_STACK_BYTES
                            && core.map().isReadable(memory.getLong(at + PC));
                    if (stillRuns || (memory.getLong(at) == stackPointer && memory.getLong(at + PC) == pc))
                        return Optional.of(
                                new SignalCause(signal, SignalCause.SOME_ACCESS, memory.getLong(at + FAULT_ADDRESS)));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean holds(Segment segment, long address) {
        return address >= segment.address() && address - segment.address() < segment.bytes();
    }
}
