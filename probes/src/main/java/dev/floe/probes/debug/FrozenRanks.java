package dev.floe.probes.debug;

import dev.floe.engine.fault.CompanionFiles;
import dev.floe.engine.text.Text;
import java.io.File;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Tells a launcher when it must not end its job: while a rank is frozen, or is still running its fault actions. */
public final class FrozenRanks {
    private final File folder;
    private List<Integer> announced = List.of();

    /** Takes the folder of the ranks' state files. */
    public FrozenRanks(Path folder) {
        this.folder = folder.toFile();
    }

    /**
     * Looks once, at the cost of listing the folder, and says what has changed.
     *
     * @param pids those of the living ranks, by rank
     * @return whether to go on waiting, even if another rank has failed
     */
    public boolean holdJob(Map<Integer, Long> pids, Consumer<String> say) {
        Set<String> frozenPids = pidsWith(CompanionFiles.FROZEN);
        List<Integer> frozen = ranksAmong(pids, frozenPids);
        if (!frozen.isEmpty() && !frozen.equals(announced)) {
            say.accept("waiting for frozen " + Text.ranks(frozen));
        }
        announced = frozen;
        return !frozen.isEmpty()
                || !ranksAmong(pids, pidsWith(CompanionFiles.BUSY)).isEmpty();
    }

    private static List<Integer> ranksAmong(Map<Integer, Long> pids, Set<String> chosen) {
        if (chosen.isEmpty()) return List.of();
        return pids.entrySet().stream()
                .filter(rank -> chosen.contains(rank.getValue().toString()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private Set<String> pidsWith(String suffix) {
        Set<String> pids = new HashSet<>();
        String[] names = folder.list();
        if (names == null) return pids;
        for (String name : names) {
            if (name.endsWith(suffix)) pids.add(name.split("-", 2)[0]);
        }
        return pids;
    }
}
