package dev.floe.engine.bootstrap;

import dev.floe.engine.variable.Selection;
import dev.floe.engine.variable.Variable;
import java.time.Duration;

/** The variables of the bootstrap framework. */
public final class BootstrapVariables {
    public static final Variable<Selection> SELECTION = Variable.selection("bootstrap", "")
            .level(4)
            .help("Where a process may learn its rank: local (floe run), pmi (mpiexec, srun --mpi=pmi2), pmix (mpirun,"
                    + " srun --mpi=pmix) or single (rank 0 of 1). Empty means whichever launcher is there.")
            .declare();

    static final Variable<Duration> TIMEOUT = Variable.time("bootstrap_timeout", "5min")
            .range("1ms", "inf")
            .level(3)
            .help("How long a rank under mpirun, mpiexec or srun waits for the others to join. Those launchers do not"
                    + " always say that a rank has gone; floe run does, and has no such limit.")
            .declare();

    static final Variable<String> PMIX_LIBRARY = Variable.text("bootstrap_pmix_library", "")
            .level(4)
            .help("The PMIx client library. Empty means the one that the launcher itself has loaded, or else the"
                    + " system's libpmix.so.2.")
            .declare();

    private BootstrapVariables() {}

    /** Whether the user has named this component and no other. */
    static boolean demands(String component) {
        Selection selection = SELECTION.get();
        return selection.isInclude() && selection.names().size() == 1 && selection.allows(component);
    }
}
