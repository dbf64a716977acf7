package dev.floe.engine.bootstrap;

import dev.floe.engine.api.FloeException;

/** Where a launcher put this process in its job. */
record Placement(int rank, int size, String jobId, boolean singleHost) {
    Placement {
        if (rank < 0 || rank >= size) {
            throw new FloeException(
                    "the launcher calls this process rank " + rank + " of " + size + ", which cannot be");
        }
    }
}
