package dev.floe.engine.schema;

import static dev.floe.engine.schema.Writer.MONITOR;

/** The one row that says what a native process communicates with. */
public final class LibrarySchema {
    /** Which ranks of its own host MPICH reaches through its own shared memory, rather than the netmod. */
    public enum OwnMemory {
        NONE,
        ALL,
        UNKNOWN
    }

    /** Whether UCX's pools and caches are read, or why not. */
    public enum Pools {
        READ,
        UNKNOWN_VERSION,
        UNKNOWN_LAYOUT,
        /** The process may not call {@code process_vm_readv}. */
        FORBIDDEN
    }

    public static final TableSchema TABLE = new TableSchema("libraries");
    public static final ChoiceColumn<OwnMemory> OWN_MEMORY = TABLE.choice("ownMemory", OwnMemory.class, MONITOR);
    public static final ChoiceColumn<Pools> POOLS = TABLE.choice("pools", Pools.class, MONITOR);
    /** Such as {@code pml ob1}, {@code netmod ofi} or, without MPI, {@code ucp}. Empty if it is not known. */
    public static final TextColumn LAYER = TABLE.text("layer", 40, MONITOR);

    public static final TextColumn UCX_VERSION = TABLE.text("ucxVersion", 32, MONITOR);
    /** The hashes of its UCX workers' addresses, as {@link PathDetailSchema#PEERS} has them. */
    public static final TextColumn ADDRESSES = TABLE.text("addresses", 128, MONITOR);
    /** An RDMA device of the host that has an active port, or empty. */
    public static final TextColumn RDMA_DEVICE = TABLE.text("rdmaDevice", 32, MONITOR);

    private LibrarySchema() {}
}
