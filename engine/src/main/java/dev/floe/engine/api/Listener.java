package dev.floe.engine.api;

import java.net.InetSocketAddress;

/** Takes connections for a worker. Callers are heard only while the worker is driven. Safe on any thread. */
public interface Listener extends AutoCloseable {
    /** Where it listens, with the real port if 0 was asked for. */
    InetSocketAddress address();

    /** Stops listening. Endpoints that were accepted stay open. A second call does nothing. */
    @Override
    void close();

    /** A caller who has proved the secret. It is valid only in its handler's thread, until that returns. */
    interface Caller {
        /** Where the call comes from. */
        InetSocketAddress address();

        /** Takes the call. */
        Endpoint accept();

        /** Turns the caller away; its {@link Worker#connect} fails with this reason. */
        void reject(String reason);
    }

    /** Decides on callers, in the thread that drives the worker. One that it neither accepts nor rejects is rejected. */
    @FunctionalInterface
    interface Handler {
        /** It may start requests but must not wait for any. What it throws is logged, and does not harm the worker. */
        void handle(Caller caller);
    }
}
