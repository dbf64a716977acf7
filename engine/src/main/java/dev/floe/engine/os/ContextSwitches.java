package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Tells a thread whether the kernel has given its CPU to another. */
public final class ContextSwitches {
    private static final CFunction GETRUSAGE = CFunction.libc("getrusage");
    private static final int RUSAGE_THREAD = 1;
    private static final int RUSAGE_BYTES = 144;
    // ru_nivcsw, in which a yield counts if another thread ran.
    private static final int INVOLUNTARY_OFFSET = 136;

    private final MemorySegment usage = Arena.ofAuto().allocate(RUSAGE_BYTES, Long.BYTES);
    private long seen;

    /** How often that has happened since the last call. */
    public long sinceLastLook() {
        GETRUSAGE.callInt(usage, RUSAGE_THREAD, usage.address(), 0, 0, 0, 0);
        long before = seen;
        seen = usage.get(ValueLayout.JAVA_LONG, INVOLUNTARY_OFFSET);
        return seen - before;
    }
}
