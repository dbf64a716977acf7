package dev.floe.probes.model;

import dev.floe.engine.schema.EndedRankSchema;
import dev.floe.engine.state.RowImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The ranks of one run that could be read, in order. A rank that ended well has no state file, so it is missing.
 *
 * @param gaps what could not be read, and so may hide further ranks
 */
public record JobState(String name, String id, int size, List<ProcessState> processes, List<Gap> gaps) {

    public JobState {
        List<ProcessState> sorted = new ArrayList<>(processes);
        sorted.sort(Comparator.comparingInt(ProcessState::rank));
        processes = List.copyOf(sorted);
        gaps = List.copyOf(gaps);
    }

    public Optional<ProcessState> rank(int rank) {
        int low = 0;
        int high = processes.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            ProcessState process = processes.get(middle);
            if (process.rank() == rank) return Optional.of(process);
            if (process.rank() < rank) low = middle + 1;
            else high = middle - 1;
        }
        return Optional.empty();
    }

    /** Ranks that have not started, have ended well, or are on hosts that were not read. */
    public List<Integer> missingRanks() {
        return IntStream.range(0, size)
                .filter(rank -> rank(rank).isEmpty())
                .boxed()
                .toList();
    }

    /** The missing ranks that their launcher has seen end, and when. They ran on the host of the others. */
    public Map<Integer, Long> endedRanks() {
        Map<Integer, Long> endedAt = new HashMap<>();
        for (ProcessState process : processes) {
            for (RowImage row : process.rows(EndedRankSchema.TABLE)) {
                int rank = row.integer(EndedRankSchema.RANK);
                if (rank >= 0 && rank < size && rank(rank).isEmpty()) endedAt.put(rank, row.number(EndedRankSchema.AT));
            }
        }
        return endedAt;
    }

    /** Whether some rank is not known to be dead. */
    public boolean isAlive() {
        return processes.stream().anyMatch(process -> process.phase() != Phase.DEAD);
    }

    /** See {@link ProcessState#isNative}. */
    public boolean isNative() {
        return !processes.isEmpty() && processes.getFirst().isNative();
    }

    /** See {@link ProcessState#isUnwatched}. */
    public boolean isUnwatched() {
        return !processes.isEmpty() && processes.getFirst().isUnwatched();
    }

    /** See {@link ProcessState#isListed}. */
    public boolean isListed() {
        return processes.stream().anyMatch(ProcessState::isListed);
    }

    /** The id of its Slurm job, or empty. */
    public String batchJob() {
        return processes.stream()
                .map(ProcessState::batchJob)
                .filter(id -> !id.isEmpty())
                .findFirst()
                .orElse("");
    }

    public long startedAt() {
        return processes.stream().mapToLong(ProcessState::startedAt).min().orElse(0);
    }

    /** What the ranks that were read have sent and received. */
    public Traffic traffic() {
        return processes.stream().map(ProcessState::traffic).reduce(Traffic.NONE, Traffic::plus);
    }

    /** A count that grows while its ranks communicate. */
    public long progress() {
        return processes.stream().mapToLong(ProcessState::progress).sum();
    }

    JobState withEachProcess(UnaryOperator<ProcessState> change) {
        return new JobState(name, id, size, processes.stream().map(change).toList(), gaps);
    }

    /** The readings from which this job can be built again. */
    public Capture capture() {
        return new Capture(processes.stream().map(ProcessState::reading).toList(), gaps);
    }
}
