package dev.floe.cli.launch;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.OsException;
import dev.floe.probes.os.CpuList;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The cores that this process may use, each with its hardware threads. */
final class Cores {
    private static final int MASK_BYTES = 1024;

    private final BitSet allowed;
    private final List<BitSet> cores;

    Cores() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
            OsException.check(CFunction.libc("sched_getaffinity").callInt(0, MASK_BYTES, mask.address()), "read CPUs");
            allowed = BitSet.valueOf(mask.toArray(ValueLayout.JAVA_BYTE));
        }
        Map<Integer, BitSet> byCore = new LinkedHashMap<>();
        allowed.stream()
                .forEach(cpu -> byCore.computeIfAbsent(CpuList.coreOf(cpu), _ -> new BitSet())
                        .set(cpu));
        cores = List.copyOf(byCore.values());
    }

    int count() {
        return cores.size();
    }

    /** A child inherits its starting thread's CPUs, so it is bound before its JVM counts them. */
    Process startBound(int rank, ProcessBuilder builder) throws IOException {
        bindThisThread(cores.get(rank % cores.size()));
        try {
            return builder.start();
        } finally {
            bindThisThread(allowed);
        }
    }

    private static void bindThisThread(BitSet cpus) throws OsException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask =
                    arena.allocate(MASK_BYTES, Long.BYTES).copyFrom(MemorySegment.ofArray(cpus.toByteArray()));
            int result = CFunction.libc("sched_setaffinity").callInt(0, MASK_BYTES, mask.address());
            OsException.check(result, "bind to CPUs " + cpus);
        }
    }
}
