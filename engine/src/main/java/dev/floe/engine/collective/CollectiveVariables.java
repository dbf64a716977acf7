package dev.floe.engine.collective;

import dev.floe.engine.variable.Selection;
import dev.floe.engine.variable.Variable;

/** The variables of the collective framework. All ranks of a job must have the same values. */
public final class CollectiveVariables {
    public static final Variable<Selection> SELECTION = Variable.selection("collective", "")
            .level(4)
            .help("The algorithms that collectives may use: logarithmic (fewest steps) and bandwidth (fewest bytes)."
                    + " Empty means both, chosen by size. Set it alike on all ranks.")
            .declare();

    static final Variable<Long> THRESHOLD = Variable.size("collective_bandwidth_threshold", "16k")
            .level(5)
            .help("The size of the data, divided by the number of ranks, from which a collective uses the bandwidth"
                    + " algorithms. For gather, scatter, allgather and all-to-all that is one part. Set it alike on"
                    + " all ranks.")
            .declare();

    private CollectiveVariables() {}
}
