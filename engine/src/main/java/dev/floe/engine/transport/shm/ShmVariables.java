package dev.floe.engine.transport.shm;

import dev.floe.engine.ring.RingLayout;
import dev.floe.engine.variable.Variable;

/** The settings of the {@code shm} transport. */
public final class ShmVariables {
    public static final Variable<Long> RING_SIZE = Variable.size("transport_shm_ring_size", "256k")
            .range(RingLayout.MIN_DATA_BYTES, RingLayout.MAX_DATA_BYTES)
            .level(4)
            .perWorker()
            .help(
                    "The data area of the ring to each peer, rounded down to a power of two. A frame takes at most a quarter"
                            + " of it. A ring is made when a peer is first used.")
            .declare();

    public static final Variable<String> DIRECTORY = Variable.text("transport_shm_directory", "/dev/shm")
            .level(3)
            .perWorker()
            .help("The memory file system in which shared memory is reserved. The files have no names.")
            .declare();

    private ShmVariables() {}
}
