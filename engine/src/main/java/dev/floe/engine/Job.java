package dev.floe.engine;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Memory;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Worker;
import java.lang.foreign.MemorySegment;

/**
 * This process's place in a parallel job: the {@link Group} of all ranks. See {@link Messenger} for the rules of order,
 * buffers, threads and failures. Only the engine implements it, so later releases may add methods.
 */
public interface Job extends Group {
    /** The job's name, as {@code floe ps} shows it. Safe on any thread. */
    String name();

    /** The worker that carries the job's traffic, for active messages, remote memory and listeners. */
    Worker worker();

    /** The endpoint to a rank. It follows the job's threading rule. */
    default Endpoint endpoint(int rank) {
        return worker().endpoint(rank);
    }

    /** The job's buffers and registered regions. Safe on any thread. */
    default Memory memory() {
        return worker().memory();
    }

    /** Gives zeroed native memory that lasts until {@link #free} or the job's close. Safe on any thread. */
    default MemorySegment allocate(long bytes) {
        return memory().allocate(bytes);
    }

    /** Ends a buffer that {@link #allocate} gave, which no request may still use. Safe on any thread. */
    default void free(MemorySegment buffer) {
        memory().free(buffer);
    }

    /**
     * Ends the whole job, as {@code MPI_Abort} does, and never returns. The message goes to standard error, this process exits,
     * and the launcher ends the other ranks and exits with the status. Safe on any thread.
     *
     * @throws IllegalArgumentException unless the status is from 1 to 255
     */
    void abort(int status, String message);

    /**
     * Leaves the job. It waits for this rank's pending sends, for at most {@code worker_close_timeout}, but not for the
     * other ranks. It warns of messages that were never received. A second call does nothing.
     */
    @Override
    void close();
}
