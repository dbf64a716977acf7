package dev.floe.engine.bootstrap;

import dev.floe.engine.api.FloeException;

/**
 * Where a launcher put this process in its job.
 *
 * @param jobId sixteen hex digits, the same on all ranks and in every stay
 */
public record Placement(int rank, int size, String jobId, boolean singleHost) {
    public Placement {
        if (rank < 0 || rank >= size) {
            throw new FloeException(
                    "the launcher calls this process rank " + rank + " of " + size + ", which cannot be");
        }
    }
}
