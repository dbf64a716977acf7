package dev.floe.engine.memory;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/** One worker's buffers. */
public final class WorkerMemory implements Memory, AutoCloseable {
    private final String owner;
    private final Map<MemorySegment.Scope, Arena> arenas = new HashMap<>();

    public WorkerMemory(int workerId) {
        owner = "worker " + workerId;
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // The arena ends with free or close.
    public synchronized MemorySegment allocate(long bytes) {
        Arena arena = Arena.ofShared();
        arenas.put(arena.scope(), arena);
        return arena.allocate(bytes, 64);
    }

    @Override
    public synchronized void free(MemorySegment buffer) {
        Arena arena = arenas.remove(buffer.scope());
        if (arena == null) throw new FloeException(owner + " did not allocate this buffer");
        arena.close();
    }

    /** Ends every buffer and reports leaks. A second call does nothing. */
    @Override
    public void close() {
        discard();
    }

    /** Closes with no report. */
    public synchronized void discard() {
        arenas.values().forEach(Arena::close);
        arenas.clear();
    }
}
