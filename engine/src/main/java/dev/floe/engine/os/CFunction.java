package dev.floe.engine.os;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * A C function whose arguments and result are integers or pointers. On x86-64 and AArch64 Linux a function ignores
 * arguments that it does not take, so one downcall handle serves them all, which saves linking one per signature at
 * start-up. A result of -1 comes back as minus {@code errno}.
 */
public record CFunction(String name, MemorySegment address) {
    private static final MethodHandle CALL;
    private static final long ERRNO_OFFSET;
    private static final ThreadLocal<MemorySegment> CALL_STATE = new ThreadLocal<>();

    static {
        Platform.require();
        ValueLayout word = ValueLayout.JAVA_LONG;
        CALL = Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.of(word, word, word, word, word, word, word, ValueLayout.ADDRESS),
                        Linker.Option.captureCallState("errno"));
        ERRNO_OFFSET = Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    }

    public static CFunction libc(String name) {
        return new CFunction(name, Linker.nativeLinker().defaultLookup().findOrThrow(name));
    }

    /** Calls a function that returns a C {@code int}. Not for hot paths: the arguments come as an array. */
    public int callInt(long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        return callInt(MemorySegment.NULL, a[0], a[1], a[2], a[3], a[4], a[5]);
    }

    /** Calls a function that returns a C {@code long}, size or pointer. Not for hot paths. */
    public long callLong(long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        return callLong(MemorySegment.NULL, a[0], a[1], a[2], a[3], a[4], a[5]);
    }

    /** Calls without allocating. The native segment {@code kept} cannot be freed until the call returns. */
    public int callInt(MemorySegment kept, long a, long b, long c, long d, long e, long f) {
        MemorySegment state = callState();
        int result = (int) invoke(state, kept, a, b, c, d, e, f);
        return result == -1 ? -state.get(ValueLayout.JAVA_INT, ERRNO_OFFSET) : result;
    }

    /** Calls without allocating. The native segment {@code kept} cannot be freed until the call returns. */
    public long callLong(MemorySegment kept, long a, long b, long c, long d, long e, long f) {
        MemorySegment state = callState();
        long result = invoke(state, kept, a, b, c, d, e, f);
        return result == -1 ? -state.get(ValueLayout.JAVA_INT, ERRNO_OFFSET) : result;
    }

    private long invoke(MemorySegment state, MemorySegment kept, long a, long b, long c, long d, long e, long f) {
        try {
            return (long) CALL.invokeExact(address, state, a, b, c, d, e, f, kept);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(name, impossible);
        }
    }

    private static MemorySegment callState() {
        MemorySegment state = CALL_STATE.get();
        if (state == null) {
            state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
            CALL_STATE.set(state);
        }
        return state;
    }
}
