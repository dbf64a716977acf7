package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;

/**
 * A segment that peers may reach with its key. It is revoked when it is closed and when its memory ends, whichever
 * comes first. Every method is safe on any thread.
 */
public interface Region extends AutoCloseable {
    /** No key is longer than this. */
    int MAX_KEY_BYTES = 128;

    /** What peers may do. */
    enum Access {
        /** Get. */
        READ_ONLY,
        /** Get, put and atomics. */
        READ_WRITE
    }

    /** How errors and tools call the region. */
    String name();

    /** The segment that was registered. It stays its owner's. */
    MemorySegment segment();

    /** What peers may do. */
    Access access();

    /** A new copy of the key, to send to the peers that may reach the region. */
    byte[] key();

    /** Whether the key no longer works. */
    boolean isRevoked();

    /** Revokes the key, and waits for accesses that have begun. The memory stays. A second call does nothing. */
    @Override
    void close();
}
