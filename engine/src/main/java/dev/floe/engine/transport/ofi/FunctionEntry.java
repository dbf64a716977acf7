package dev.floe.engine.transport.ofi;

import dev.floe.engine.os.Raw;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * An entry of a libfabric object's function table, bound to the object. As with {@link dev.floe.engine.os.CFunction},
 * one signature serves all. Every result that is used fits an {@code int}; a negative one is an error code.
 */
record FunctionEntry(MemorySegment function, long self) {
    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(ValueLayout.JAVA_INT, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD));

    static FunctionEntry of(long object, int table, int entry) {
        return new FunctionEntry(MemorySegment.ofAddress(Raw.getLong(Raw.getLong(object + table) + entry)), object);
    }

    int call(long a, long b) {
        return call(a, b, 0, 0, 0);
    }

    int call(long a, long b, long c, long d, long e) {
        return call(a, b, c, d, e, 0, 0, 0);
    }

    int call(long a, long b, long c, long d, long e, long f, long g, long h) {
        try {
            return (int) CALL.invokeExact(function, self, a, b, c, d, e, f, g, h);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
