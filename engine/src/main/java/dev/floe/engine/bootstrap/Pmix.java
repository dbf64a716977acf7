package dev.floe.engine.bootstrap;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.floe.engine.os.CFunction;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.state.JobIdentity;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A client of PMIx, which Open MPI's mpirun and srun --mpi=pmix speak. It fills PMIx's structures itself, because
 * their layouts are part of the standard's ABI while the helper functions are missing from older releases.
 */
final class Pmix implements ProcessManager {
    // pmix_proc_t
    private static final int PROC_RANK = 256;
    private static final int PROC_BYTES = 260;
    // pmix_value_t begins with its type. A byte object is a pointer and then a size.
    private static final int VALUE_DATA = 8;
    private static final int VALUE_SIZE = 16;
    private static final int VALUE_BYTES = 32;
    // pmix_info_t begins with its key.
    private static final int INFO_VALUE = 520;

    private static final short TYPE_BOOL = 1;
    private static final short TYPE_UINT32 = 14;
    private static final short TYPE_BYTE_OBJECT = 27;
    private static final int RANK_WILDCARD = -2;
    private static final int SCOPE_GLOBAL = 3;

    private final PmixLibrary library;
    private final String namespace;
    private final Placement placement;

    private Pmix(PmixLibrary library) throws IOException {
        this.library = library;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment self = arena.allocate(PROC_BYTES, Long.BYTES);
            library.call("PMIx_Init", self.address(), 0, 0);
            namespace = self.getString(0);
            int size = count("pmix.job.size");
            boolean singleHost = count("pmix.local.size") == size;
            placement = new Placement(self.get(JAVA_INT, PROC_RANK), size, JobIdentity.idOf(namespace), singleHost);
        }
    }

    static Launcher connect(Environment environment) throws UnavailableException {
        if (!environment.has("PMIX_NAMESPACE")) throw new UnavailableException("PMIX_NAMESPACE is not set");
        environment.requireOwn("pmix", "PMIX_NAMESPACE", "PMIX_RANK");
        return ForeignLauncher.connect("PMIX_NAMESPACE", () -> new Pmix(PmixLibrary.find(environment)));
    }

    @Override
    public Placement placement() {
        return placement;
    }

    @Override
    public synchronized byte[][] allgather(int round, byte[] mine) throws IOException {
        String key = "floe.address." + round;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
            value.set(JAVA_SHORT, 0, TYPE_BYTE_OBJECT);
            value.set(ADDRESS, VALUE_DATA, arena.allocateFrom(JAVA_BYTE, mine));
            value.set(JAVA_LONG, VALUE_SIZE, mine.length);
            library.call("PMIx_Put", SCOPE_GLOBAL, arena.allocateFrom(key).address(), value.address());
            library.call("PMIx_Commit");
            library.call("PMIx_Fence", 0, 0, flag(arena, "pmix.collect").address(), 1);
        }
        byte[][] all = new byte[placement.size()][];
        for (int rank = 0; rank < all.length; rank++) all[rank] = rank == placement.rank() ? mine : bytes(rank, key);
        return all;
    }

    private static MemorySegment flag(Arena arena, String key) {
        MemorySegment info = arena.allocate(INFO_VALUE + VALUE_BYTES, Long.BYTES);
        info.setString(0, key);
        info.set(JAVA_SHORT, INFO_VALUE, TYPE_BOOL);
        info.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
        return info;
    }

    private int count(String key) throws IOException {
        MemorySegment value = get(RANK_WILDCARD, key, TYPE_UINT32);
        int count = value.get(JAVA_INT, VALUE_DATA);
        free(value);
        return count;
    }

    private byte[] bytes(int rank, String key) throws IOException {
        MemorySegment value = get(rank, key, TYPE_BYTE_OBJECT);
        MemorySegment data = value.get(ADDRESS, VALUE_DATA).reinterpret(value.get(JAVA_LONG, VALUE_SIZE));
        byte[] bytes = data.toArray(JAVA_BYTE);
        free(data);
        free(value);
        return bytes;
    }

    /** The value is the caller's to free. */
    private MemorySegment get(int rank, String key, short type) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment owner = arena.allocate(PROC_BYTES, Long.BYTES);
            owner.setString(0, namespace);
            owner.set(JAVA_INT, PROC_RANK, rank);
            MemorySegment result = arena.allocate(ADDRESS);
            library.call("PMIx_Get", owner.address(), arena.allocateFrom(key).address(), 0, 0, result.address());
            MemorySegment value = result.get(ADDRESS, 0).reinterpret(VALUE_BYTES);
            if (value.address() == 0 || value.get(JAVA_SHORT, 0) != type) {
                throw new IOException("PMIx has no value of the expected type for " + key);
            }
            return value;
        }
    }

    private static void free(MemorySegment memory) {
        CFunction.libc("free").callLong(memory.address());
    }

    @Override
    public void finish() throws IOException {
        library.call("PMIx_Finalize", 0, 0);
    }

    @Override
    public void abort(int status, String reason) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            library.call("PMIx_Abort", status, arena.allocateFrom(reason).address(), 0, 0);
        }
    }
}
