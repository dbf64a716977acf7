package dev.floe.engine.schema;

/** What a request or a message belongs to. */
public enum Service {
    TAG,
    ACTIVE_MESSAGE,
    STREAM,
    PUT,
    GET,
    ATOMIC;

    public boolean isRemoteMemory() {
        return this == PUT || this == GET || this == ATOMIC;
    }
}
