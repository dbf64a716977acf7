package dev.floe.recordings.report;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A sum for each of some ranks. */
public final class RankTotals {
    private static final int MINOR = 4;

    private final Map<Integer, long[]> sums = new HashMap<>();
    private long total;

    public void add(int rank, long value) {
        if (value <= 0) return;
        sums.computeIfAbsent(rank, _ -> new long[1])[0] += value;
        total += value;
    }

    public long of(int rank) {
        long[] sum = sums.get(rank);
        return sum == null ? 0 : sum[0];
    }

    public long of(List<Integer> ranks) {
        return ranks.stream().mapToLong(this::of).sum();
    }

    public long total() {
        return total;
    }

    public List<Integer> ranks() {
        return sums.keySet().stream().sorted().toList();
    }

    public List<Integer> largestFirst() {
        return ranks().stream()
                .sorted(Comparator.<Integer>comparingLong(this::of).reversed())
                .toList();
    }

    /** Leaves out the ranks whose sum is small beside that of the rank at the middle of the total. */
    public List<Integer> main() {
        long seen = 0;
        for (int rank : largestFirst()) {
            seen += of(rank);
            if (seen >= total - seen)
                return ranks().stream()
                        .filter(other -> of(other) >= of(rank) / MINOR)
                        .toList();
        }
        return List.of();
    }
}
