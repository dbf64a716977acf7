package dev.floe.engine.os;

/** A descriptor that is kept only to be given up, so that a process with none left can still take a call. */
public final class SpareDescriptor implements AutoCloseable {
    private int descriptor = -1;

    /** Gets one, unless it has one, and tells whether it has one now. */
    public boolean acquire() {
        try {
            if (descriptor < 0) descriptor = Sockets.open(Sockets.AF_UNIX);
            return true;
        } catch (OsException noneLeft) {
            return false;
        }
    }

    /** Gives it up. It can be acquired again. */
    @Override
    public void close() {
        if (descriptor >= 0) Libc.close(descriptor);
        descriptor = -1;
    }
}
