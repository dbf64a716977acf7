package dev.floe.cli.perf;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.FloeException;

/** A step of a loop that polls for something that no request stands for. */
final class Idle {
    private static final int SPINS_PER_YIELD = 1 << 12;

    private static int spins;

    private Idle() {}

    @SuppressWarnings("ThreadPriorityCheck") // The peer may need this CPU.
    static void pause(Endpoint peer) {
        if (++spins % SPINS_PER_YIELD != 0) return;
        if (!peer.isOpen()) throw new FloeException(peer + " has gone");
        Thread.yield();
    }
}
