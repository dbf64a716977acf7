package dev.floe.engine.api;

/**
 * A range of native memory began or ended. The event lends no right to touch the range. It is immutable.
 *
 * @param kind what happened
 * @param name the account that counts the range, such as {@code buffers}; empty for a reported unmap
 * @param address the range's first byte
 * @param bytes the range's length
 */
public record MemoryEvent(Kind kind, String name, long address, long bytes) {
    /** What happened to a range. Later releases may add kinds. */
    public enum Kind {
        /** A buffer or a block of the engine was allocated, or a foreign block was adopted. */
        ALLOCATE,
        /** The engine mapped memory, or its owner reported a mapping. */
        MAP,
        /** The engine unmapped memory, or its owner reported that it will. */
        UNMAP,
        /** What was allocated or adopted has been freed. */
        RELEASE
    }
}
