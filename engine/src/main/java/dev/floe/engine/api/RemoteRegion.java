package dev.floe.engine.api;

import java.lang.foreign.MemorySegment;

/**
 * A peer's {@link Region}, reached through the endpoint that unpacked its key. It follows its worker's threading rule.
 *
 * <p>Offsets count bytes from the region's start. An operation is done when it has taken effect at the peer; until
 * then its local segment, which may be on the heap, belongs to the engine. Operations that are in flight together may
 * take effect in any order, unless a fence parts them. Atomics are atomic with each other and, unless the owner has set
 * {@code transport_ofi_atomics=fabric}, with the owner's own atomic accesses. They need an address that is a
 * multiple of their size.
 *
 * <p>An operation fails as {@link RequestException.Kind#ACCESS} if the region is revoked, is read-only or does not
 * hold the range, or if the local segment cannot be used. Nothing is written then, unless the region is revoked in the
 * middle of a long transfer. The endpoint carries on.
 */
public interface RemoteRegion extends AutoCloseable {
    /** What an atomic operation does with its operand. */
    enum Atomic {
        /** Adds it, wrapping round. */
        ADD,
        /** Bitwise and. */
        AND,
        /** Bitwise or. */
        OR,
        /** Bitwise exclusive or. */
        XOR,
        /** Stores it. */
        SWAP
    }

    /** The name that the owner gave. Safe on any thread. */
    String name();

    /** The region's length in bytes. Safe on any thread. */
    long length();

    /** What this side may do. Safe on any thread. */
    Region.Access access();

    /**
     * Whether all operations are loads and stores of this thread. If not, the owner's worker may have to be driven for
     * them.
     */
    boolean isDirect();

    /** Writes all of {@code source} into the region, and waits until it is there. */
    void put(long offset, MemorySegment source);

    /** Fills {@code target} from the region, and waits for that. */
    void get(long offset, MemorySegment target);

    /** Starts a {@link #put}. Do not change {@code source} until the request is done. */
    Request iput(long offset, MemorySegment source);

    /** Starts a {@link #get}. Do not touch {@code target} until the request is done. */
    Request iget(long offset, MemorySegment target);

    /** Changes 8 bytes atomically, waits for that, and gives their old value. */
    long atomicLong(Atomic operation, long offset, long operand);

    /** Changes 4 bytes atomically, waits for that, and gives their old value. */
    int atomicInt(Atomic operation, long offset, int operand);

    /** Stores {@code value} if the 8 bytes hold {@code expected}, waits for that, and gives what they held. */
    long compareAndSwapLong(long offset, long expected, long value);

    /** Stores {@code value} if the 4 bytes hold {@code expected}, waits for that, and gives what they held. */
    int compareAndSwapInt(long offset, int expected, int value);

    /** Starts an {@link #atomicLong} whose result is not wanted. */
    Request iatomicLong(Atomic operation, long offset, long operand);

    /** Starts an {@link #atomicInt} whose result is not wanted. */
    Request iatomicInt(Atomic operation, long offset, int operand);

    /** Starts an {@link #atomicLong}. The engine owns the first 8 bytes of {@code result} until they hold the old value. */
    Request iatomicLong(Atomic operation, long offset, long operand, MemorySegment result);

    /** Starts an {@link #atomicInt}. The engine owns the first 4 bytes of {@code result} until they hold the old value. */
    Request iatomicInt(Atomic operation, long offset, int operand, MemorySegment result);

    /** Starts a {@link #compareAndSwapLong}. The engine owns the first 8 bytes of {@code result} until it is done. */
    Request icompareAndSwapLong(long offset, long expected, long value, MemorySegment result);

    /** Starts a {@link #compareAndSwapInt}. The engine owns the first 4 bytes of {@code result} until it is done. */
    Request icompareAndSwapInt(long offset, int expected, int value, MemorySegment result);

    /**
     * Lets go of the region on this side; requests in flight take their course. The endpoint's end does the same, and a
     * second call does nothing.
     */
    @Override
    void close();
}
