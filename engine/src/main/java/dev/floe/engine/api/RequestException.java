package dev.floe.engine.api;

/** One request failed. The worker, and its requests that do not share the cause, carry on. */
public final class RequestException extends FloeException {
    /** Why a request failed. Later releases may add kinds. */
    public enum Kind {
        /** The message was larger than the receive's buffer, which was left as it was. */
        TRUNCATED,
        /** The request, or the sender's half of it, was cancelled. */
        CANCELLED,
        /** The waiting thread was interrupted. Its interrupt status stays set. */
        INTERRUPTED,
        /** The deadline passed. */
        TIMEOUT,
        /** The peer died, could not be reached, or broke the protocol. */
        PEER_FAILED,
        /** The peer closed its job, worker or endpoint. */
        PEER_CLOSED,
        /** This side's job, worker or endpoint was closed. */
        CLOSED,
        /** The listener did not accept the connection. */
        REJECTED,
        /** A region was not registered, was revoked, is read-only or does not hold the range. */
        ACCESS,
        /** The buffer could not be used, as when its arena was closed under the request. */
        BUFFER,
        /** Memory could not be allocated or registered. */
        NO_MEMORY,
        /** The ranks of a non-blocking collective passed different sizes or reductions. */
        MISMATCH
    }

    private final Kind kind;
    private final int peer;

    /** Creates an exception; {@code peer} is -1 when the failure concerns no single peer. */
    public RequestException(Kind kind, int peer, String message) {
        super(message);
        this.kind = kind;
        this.peer = peer;
    }

    /** Why the request failed. */
    public Kind kind() {
        return kind;
    }

    /** The peer's rank in the job, or its {@link Endpoint#id()}; -1 when the failure concerns no single peer. */
    public int peer() {
        return peer;
    }
}
