package dev.floe.recordings.profile;

import dev.floe.probes.calls.Buffer;
import dev.floe.probes.calls.CallLogFormat.ListName;
import dev.floe.probes.calls.CallLogFormat.Trait;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Collective;
import dev.floe.probes.calls.Communicator;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Which other members a rank cannot leave a collective without. */
final class CollectiveDependencies {
    private static final Set<String> SYNCHRONIZING = Set.of("barrier", "comm_split", "comm_split_type");
    private static final Set<String> FROM_ALL =
            Set.of("allreduce", "allgather", "alltoall", "reduce_scatter_block", "reduce", "gather");
    private static final Set<String> FROM_LISTED = Set.of("allgatherv", "alltoallv", "alltoallw", "gatherv");

    private CollectiveDependencies() {}

    /** Whether MPI's rules make it wait for every member. */
    static boolean all(Operation member) {
        Communicator group = member.group();
        CallSite site = member.definition().site();
        if (group == null || group.isInter() || site.is(Trait.NEIGHBORS) || isSetUp(member)) return false;
        return SYNCHRONIZING.contains(site.pattern()) || (FROM_ALL.contains(site.pattern()) && receives(member));
    }

    /** The call that makes a persistent collective moves no data. */
    static boolean isSetUp(Operation member) {
        return member.call().site().is(Trait.PERSISTENT);
    }

    private static boolean receives(Operation member) {
        Buffer received = member.received();
        return received != null && received.bytes() > 0;
    }

    /** Short of all, the members whose data it gets, by their indices. */
    static List<Integer> some(Operation member, Collective collective) {
        Communicator group = member.group();
        Buffer received = member.received();
        CallSite site = member.definition().site();
        if (group == null || group.isInter() || received == null || isSetUp(member) || !receives(member))
            return List.of();
        if (site.is(Trait.FROM_ROOT)) {
            int root = member.definition().integer(Parameter.ROOT);
            return root >= 0 && root < collective.group().size() ? List.of(root) : List.of();
        }
        List<Integer> needed = new ArrayList<>();
        if (site.is(Trait.NEIGHBORS)) {
            long[] sources = member.definition().values(ListName.SOURCES);
            for (int i = 0; i < sources.length; i++) {
                if (sources[i] >= 0 && sources[i] < group.size() && hasData(received, i)) needed.add((int) sources[i]);
            }
        } else if (site.pattern().endsWith("scan")) {
            for (int i = 0; i < group.ownIndex(); i++) needed.add(i);
        } else if (FROM_LISTED.contains(site.pattern()) || site.pattern().equals("reduce_scatter")) {
            for (int i = 0; i < group.size(); i++) {
                if (hasData(received, i)) needed.add(i);
            }
        }
        return needed;
    }

    private static boolean hasData(Buffer received, int source) {
        Buffer.Block block = received.blockFor(source);
        return block != null && block.bytes() > 0;
    }
}
