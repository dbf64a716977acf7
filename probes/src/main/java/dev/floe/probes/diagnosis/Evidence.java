package dev.floe.probes.diagnosis;

import java.util.List;

/** A way to know what a wait needs, from the counts that the ranks keep. */
interface Evidence {
    /** Whether a rank keeps those counts. */
    boolean covers(RankView view);

    /** The waits that hold all of a rank, or none if some thread of it may go on. */
    List<Stall> holding(RankView view);

    /** All that a wait needs of the ranks. Empty where it may end by itself, or where that is not known. */
    List<Need> needs(RankView view, Stall stall);
}
