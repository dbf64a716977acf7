package dev.floe.engine.collective;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.component.Framework;
import dev.floe.engine.schema.CollectiveKind;
import dev.floe.engine.spi.Component;
import dev.floe.engine.variable.Selection;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Picks a group's algorithm by the size of the data.
 *
 * <p>Ranks that disagree on the size may pick different algorithms, and each would wait for a rank that never writes to
 * it. So a bandwidth algorithm is preceded by the logarithmic one without data, in which the disagreement comes out.
 * Two ranks need no such rehearsal, as they can only write to each other.
 */
public final class AlgorithmSelector {
    private static final MemorySegment NOTHING = MemorySegment.NULL;
    private static final Component LOGARITHMIC = new Family("logarithmic", 50);
    private static final Component BANDWIDTH = new Family("bandwidth", 40);

    private record Family(String name, int priority) implements Component {}

    private final Algorithms logarithmic = new LatencyAlgorithms();
    private final Algorithms bandwidth;
    private final RankBlocks noParts;
    private final long threshold;
    private final boolean rehearses;

    AlgorithmSelector(int ranks, long threshold) {
        this.threshold = threshold;
        bandwidth = new BandwidthAlgorithms(ranks);
        noParts = new RankBlocks(ranks);
        rehearses = ranks > 2 && threshold > 0;
    }

    /** A new framework with the components registered. */
    public static Framework<Component> framework() {
        Framework<Component> framework = new Framework<>("collective", CollectiveVariables.SELECTION);
        framework.register(LOGARITHMIC);
        framework.register(BANDWIDTH);
        return framework;
    }

    /** The size for each rank from which the bandwidth algorithms serve, given the components that are selected. */
    static long selectThreshold() {
        // This refuses unknown names, and notes the choice in the state file.
        framework().select();
        Selection selection = CollectiveVariables.SELECTION.get();
        boolean large = selection.allows(BANDWIDTH.name());
        if (selection.allows(LOGARITHMIC.name())) return large ? CollectiveVariables.THRESHOLD.get() : Long.MAX_VALUE;
        if (large) return 0;
        throw new ConfigurationException("The variable collective leaves no algorithm [from "
                + CollectiveVariables.SELECTION.resolved().origin() + "]. Allow logarithmic, bandwidth or both.");
    }

    /** For parts whose sizes only the two ends of each transfer know, so that nobody can forward them. */
    Algorithms direct() {
        return bandwidth;
    }

    Algorithms choose(CollectiveCall call, long bytesPerRank) {
        if (bytesPerRank < threshold) return logarithmic;
        if (rehearses) rehearse(call, call.kind(), call.root());
        return bandwidth;
    }

    private void rehearse(CollectiveCall call, CollectiveKind kind, int root) {
        switch (kind) {
            case BROADCAST, SCATTER -> logarithmic.broadcast(call, root, NOTHING);
            case REDUCE, GATHER -> logarithmic.gather(call, root, NOTHING, noParts);
            case ALLREDUCE -> logarithmic.allreduce(call, NOTHING, NOTHING, Reduction.or(ValueLayout.JAVA_BYTE));
            case ALLTOALL -> logarithmic.allToAll(call, noParts, noParts);
            default -> logarithmic.allgather(call, noParts);
        }
    }
}
