package dev.floe.probes.debug;

import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.Proc;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Tells a launcher when it must not end its job: while a rank is frozen, or is still running its fault actions. */
public final class FrozenRanks {
    private final Path folder;
    private List<Integer> announced = List.of();

    /** Takes the folder of the ranks' state files. */
    public FrozenRanks(Path folder) {
        this.folder = folder;
    }

    /**
     * Looks once, at the cost of listing the folder, and says what has changed.
     *
     * @param pids those of the living ranks, by rank
     * @return whether to go on waiting, even if another rank has failed
     */
    public boolean holdJob(Map<Integer, Long> pids, Consumer<String> say) {
        List<Integer> frozen = ranksWith(CompanionFiles.FROZEN, pids);
        if (!frozen.isEmpty() && !frozen.equals(announced)) {
            say.accept("waiting for frozen " + Text.ranks(frozen));
        }
        announced = frozen;
        return !frozen.isEmpty() || !ranksWith(CompanionFiles.BUSY, pids).isEmpty();
    }

    private List<Integer> ranksWith(String suffix, Map<Integer, Long> pids) {
        Set<String> chosen = Proc.entries(folder.toString()).stream()
                .filter(name -> name.endsWith(suffix))
                .map(name -> name.split("-", 2)[0])
                .collect(Collectors.toSet());
        if (chosen.isEmpty()) return List.of();
        return pids.entrySet().stream()
                .filter(rank -> chosen.contains(rank.getValue().toString()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }
}
