package dev.floe.engine.collective;

/** The collective operations. Their order is part of the tag that peers and tools read, so add only at the end. */
public enum Kind {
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
    SPLIT
}
