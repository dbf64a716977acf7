package dev.floe.probes.simulation;

/** Faults to plant in the network, which show that the simulation can fail. */
enum Bug {
    NONE,
    DROPS_A_FRAME,
    REPEATS_A_FRAME,
    SWAPS_TWO_FRAMES,
    FLIPS_A_BIT,
    HIDES_A_DEATH,
    NEVER_FLUSHES
}
