package dev.floe.engine.os;

import java.io.IOException;

/** A system call failed. */
public final class OsException extends IOException {
    private final int errno;

    public OsException(int errno, String message) {
        super(message);
        this.errno = errno;
    }

    /** Passes a {@link CFunction}'s result on, or throws the error that it stands for. */
    public static long check(long result, String action) throws OsException {
        if (result >= 0) return result;
        throw new OsException((int) -result, action + ": " + Errno.describe((int) -result));
    }

    public int errno() {
        return errno;
    }
}
