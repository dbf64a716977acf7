package dev.floe.probes.debug;

import java.util.List;

/**
 * The stacks of one rank.
 *
 * @param faultingThread the name of the thread that failed; empty when none did
 * @param note why the stacks are missing, partial or old; empty when they are whole and current
 */
public record RankStacks(
        int rank, long pid, String phase, String faultingThread, String note, List<ThreadStack> threads) {}
