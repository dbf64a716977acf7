package dev.floe.engine.api;

/** A range of native memory began or ended. The event lends no right to touch the range. It is immutable. */
public final class MemoryEvent {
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

    // Not a record, whose components could not grow without breaking the patterns that match it.
    private final Kind kind;
    private final String name;
    private final long address;
    private final long bytes;

    /** Creates an event, which tells nobody: only the engine calls listeners. */
    public MemoryEvent(Kind kind, String name, long address, long bytes) {
        this.kind = kind;
        this.name = name;
        this.address = address;
        this.bytes = bytes;
    }

    /** What happened. */
    public Kind kind() {
        return kind;
    }

    /** The account that counts the range, such as {@code buffers}; empty for a reported unmap. */
    public String name() {
        return name;
    }

    /** The range's first byte. */
    public long address() {
        return address;
    }

    /** The range's length. */
    public long bytes() {
        return bytes;
    }

    @Override
    public String toString() {
        return kind + " of " + bytes + " bytes at 0x" + Long.toHexString(address)
                + (name.isEmpty() ? "" : " (" + name + ")");
    }
}
