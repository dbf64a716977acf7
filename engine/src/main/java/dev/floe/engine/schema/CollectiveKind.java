package dev.floe.engine.schema;

/** The collective operations. Their order is part of the tag that peers and tools read, so add only at the end. */
public enum CollectiveKind {
    NONE,
    BARRIER,
    BROADCAST,
    REDUCE,
    ALLREDUCE,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    SPLIT,
    SCAN,
    REDUCE_SCATTER
}
