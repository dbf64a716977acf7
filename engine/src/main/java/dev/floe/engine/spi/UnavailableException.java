package dev.floe.engine.spi;

/** A component cannot work on this host or with these settings. The engine keeps the reason and uses the others. */
public final class UnavailableException extends Exception {
    /** Creates an exception whose reason is fit to show to a user, such as "libfabric is not installed". */
    public UnavailableException(String reason) {
        super(reason);
    }

    /** Creates an exception that keeps its underlying cause. */
    public UnavailableException(String reason, Throwable cause) {
        super(reason, cause);
    }
}
