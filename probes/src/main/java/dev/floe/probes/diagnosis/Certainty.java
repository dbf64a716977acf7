package dev.floe.probes.diagnosis;

/** How much a search for stuck ranks may take for granted. */
enum Certainty {
    /** Only what follows from the rules of message passing. */
    PROVED,
    /**
     * Also that a call which MPI allows to block, such as a standard send, does block, once all the ranks concerned have
     * run in their calls for long enough to finish them otherwise.
     */
    OBSERVED,
    /** What would count as observed if the same waits were still there later. */
    EXPECTED,
    /** Also that a rank which polls does nothing else, and that its other threads do not communicate. */
    POSSIBLE
}
