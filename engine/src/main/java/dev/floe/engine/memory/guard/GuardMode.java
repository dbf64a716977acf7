package dev.floe.engine.memory.guard;

/** How closely memory is watched. A pool or a worker keeps the mode that it was made with. */
public enum GuardMode {
    OFF,
    CANARY,
    PARANOID;

    public static GuardMode mode() {
        return GuardVariables.GUARD.get();
    }
}
