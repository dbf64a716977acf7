package dev.floe.cli.demo;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Gives C's {@code strlen} the null that {@code getenv} returns for a variable that is not set. */
final class NativeCrash {
    private NativeCrash() {}

    public static void main(String[] arguments) throws Throwable {
        MethodHandle getenv = libc("getenv", FunctionDescriptor.of(ADDRESS, ADDRESS));
        MethodHandle strlen = libc("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
        try (Job job = Floe.join();
                Arena arena = Arena.ofConfined()) {
            var input = (MemorySegment) getenv.invokeExact(arena.allocateFrom("INPUT_OF_RANK_" + job.rank()));
            long length = (long) strlen.invokeExact(input); // The mistake: no check for null.
            System.out.println("The input's name has " + length + " bytes.");
        }
    }

    private static MethodHandle libc(String name, FunctionDescriptor type) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
    }
}
