package dev.floe.engine.memory;

/** How closely memory is watched. A pool or a worker keeps the mode that it was made with. */
public enum Guard {
    OFF,
    CANARY,
    PARANOID;

    public static Guard mode() {
        return MemoryVariables.GUARD.get();
    }
}
