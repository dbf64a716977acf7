package dev.floe.engine.memory;

import dev.floe.engine.api.MemoryEvent;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.fault.Injection;
import dev.floe.engine.memory.hook.MemoryEvents;
import dev.floe.engine.os.CFunction;
import dev.floe.engine.os.Raw;
import dev.floe.engine.text.Text;
import java.util.concurrent.atomic.AtomicBoolean;

/** A zeroed block of the engine's private memory, counted under a name. Nothing stops an access after its close. */
public final class NativeMemory implements AutoCloseable {
    private static final CFunction CALLOC = CFunction.libc("calloc");
    private static final CFunction FREE = CFunction.libc("free");

    private final String account;
    private final long start;
    private final long address;
    private final long bytes;
    private final AtomicBoolean closed = new AtomicBoolean();

    private NativeMemory(String account, long start, long address, long bytes) {
        this.account = account;
        this.start = start;
        this.address = address;
        this.bytes = bytes;
    }

    /** Throws a {@link RequestException} of kind {@code NO_MEMORY} when the system has none to give. */
    public static NativeMemory allocate(String account, long bytes, long alignment) {
        if (bytes < 0 || Long.bitCount(alignment) != 1) {
            throw new IllegalArgumentException("cannot allocate " + bytes + " bytes aligned to " + alignment);
        }
        injectFailure(account, bytes);
        long start = CALLOC.callLong(1, bytes + alignment);
        if (start == 0) throw exhausted(account, bytes, "the system has no more memory");
        NativeMemory block = new NativeMemory(account, start, Raw.alignUp(start, alignment), bytes);
        MemoryAccount.named(account).add(bytes);
        MemoryEvents.announce(MemoryEvent.Kind.ALLOCATE, account, block.address, bytes);
        return block;
    }

    public static void injectFailure(String account, long bytes) {
        if (Injection.ENABLED && Injection.Point.ALLOCATION.fires())
            throw exhausted(account, bytes, "an injected fault refused it");
    }

    public static RequestException exhausted(String account, long bytes, String cause) {
        return new RequestException(
                RequestException.Kind.NO_MEMORY,
                -1,
                "cannot allocate " + Text.bytes(bytes) + " for " + account + ": " + cause);
    }

    public long address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    /** Frees the block. A second call does nothing. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) return;
        MemoryAccount.named(account).remove(bytes);
        MemoryEvents.announceRelease(account, address, bytes, () -> FREE.callLong(start));
    }
}
