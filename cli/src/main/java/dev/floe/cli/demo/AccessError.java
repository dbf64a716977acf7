package dev.floe.cli.demo;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Gets a peer's region into local pages that may only be read. */
final class AccessError {
    private static final long BYTES = 4096;
    private static final int PROT_READ = 1;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

    private AccessError() {}

    public static void main(String[] arguments) throws Throwable {
        try (Job job = Floe.join();
                Region table = job.memory().register("table", job.allocate(BYTES), Region.Access.READ_ONLY)) {
            byte[] key = Arrays.copyOf(table.key(), Region.MAX_KEY_BYTES);
            job.broadcast(0, MemorySegment.ofArray(key));
            if (job.rank() == 1) {
                MemorySegment copy = map(PROT_READ); // The mistake: a get needs PROT_WRITE too.
                try (RemoteRegion remote = job.endpoint(0).unpack(key)) {
                    remote.get(0, copy);
                }
            }
            job.barrier();
        }
    }

    private static MemorySegment map(int protection) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle mmap = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("mmap"),
                FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
        var pages =
                (MemorySegment) mmap.invokeExact(MemorySegment.NULL, BYTES, protection, MAP_PRIVATE_ANONYMOUS, -1, 0L);
        return pages.reinterpret(BYTES);
    }
}
