package dev.floe.probes.diagnosis;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Resources;
import dev.floe.probes.os.CpuList;
import dev.floe.probes.os.Grouping;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Ranks of one host that are bound to fewer cores than they number. Ranks that are not bound are never counted: the
 * kernel spreads them over the whole host.
 */
final class SharedCoreRule implements Rule {
    /** The ranks that are bound to exactly these cores, and all their CPUs. */
    private record Place(BitSet cores, BitSet cpus, List<Integer> ranks) {}

    @Override
    public List<Finding> apply(WaitGraph graph) {
        Stream<ProcessState> bound = graph.job().processes().stream()
                .filter(process ->
                        process.phase() == Phase.RUNNING && process.resources().bound() && !process.hasClosed());
        Map<List<String>, List<ProcessState>> byHost = Grouping.by(
                bound, process -> List.of(process.host(), process.identity().bootId()));
        List<Integer> ranks = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        int cores = 0;
        for (List<ProcessState> neighbours : byHost.values()) {
            for (Place place : crowded(neighbours)) {
                ranks.addAll(place.ranks);
                cores += place.cores.cardinality();
                evidence.add(Text.ranks(place.ranks) + " may run only on "
                        + (place.cpus.cardinality() == 1 ? "CPU " : "CPUs ") + CpuList.format(place.cpus) + " of "
                        + neighbours.getFirst().host() + ": " + Text.count(place.ranks.size(), "rank") + " on "
                        + Text.count(place.cores.cardinality(), "core"));
            }
        }
        if (ranks.isEmpty()) return List.of();
        return List.of(new Finding(
                "shared-core",
                Verdict.HEALTHY,
                ranks,
                Text.ranks(ranks) + " share " + (cores == 1 ? "a core" : "cores") + ", because of how they are bound",
                evidence,
                "Ranks on one core slow each other down. Start fewer on the host, or give them more cores: see "
                        + (graph.isNative() ? "--bind-to and --map-by" : "--bind")
                        + ", taskset, and srun's --cpus-per-task."));
    }

    /** The smallest sets of cores come first, and a rank counts for only one. */
    private static List<Place> crowded(List<ProcessState> neighbours) {
        List<Place> places = placesOf(neighbours);
        boolean usesEveryCore = union(places).cores.cardinality()
                >= neighbours.getFirst().resources().hostCores();
        List<Place> crowded = new ArrayList<>();
        List<Place> roomy = new ArrayList<>();
        for (Place place : places) {
            roomy.add(place);
            List<Place> within = roomy.stream()
                    .filter(other -> other.cores.intersects(place.cores) && CpuList.includes(place.cores, other.cores))
                    .toList();
            Place all = union(within);
            // A rank on each hardware thread of a full host is a choice, not a mistake.
            int room = usesEveryCore ? all.cpus.cardinality() : all.cores.cardinality();
            if (all.ranks.size() <= room) continue;
            crowded.add(all);
            roomy.removeAll(within);
        }
        return crowded;
    }

    private static List<Place> placesOf(List<ProcessState> neighbours) {
        Map<String, Place> byCores = new LinkedHashMap<>();
        Set<String> seenCpus = new HashSet<>();
        for (ProcessState process : neighbours) {
            Resources resources = process.resources();
            Place place = byCores.computeIfAbsent(
                    resources.cores(), cores -> new Place(CpuList.parse(cores), new BitSet(), new ArrayList<>()));
            if (seenCpus.add(resources.cpus())) place.cpus.or(CpuList.parse(resources.cpus()));
            place.ranks.add(process.rank());
        }
        return byCores.values().stream()
                .sorted(Comparator.comparingInt(place -> place.cores.cardinality()))
                .toList();
    }

    private static Place union(List<Place> places) {
        Place all = new Place(new BitSet(), new BitSet(), new ArrayList<>());
        for (Place place : places) {
            all.cores.or(place.cores);
            all.cpus.or(place.cpus);
            all.ranks.addAll(place.ranks);
        }
        return all;
    }
}
