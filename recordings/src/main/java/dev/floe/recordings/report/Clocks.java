package dev.floe.recordings.report;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * Aligns the ranks' clocks. No message arrives before it was sent, so the quickest message in each direction bounds the
 * offset between two clocks. Each rank is tied to the others through the pair whose bounds are the narrowest.
 */
final class Clocks {
    // The clocks of one host's JVMs differ by less than this.
    private static final long NARROW_NANOS = 20_000;
    private static final long UNBOUNDED = Long.MAX_VALUE / 4;

    private final Map<Pair, Differences> differences = new HashMap<>();
    private final Map<Integer, Tie> ties = new HashMap<>();

    private record Pair(int from, int to) {}

    /** A rank's clock minus the reference's, and how wrong that may be. */
    private record Tie(long offset, long doubt) {}

    /** An even sample of the messages from one rank to another. */
    private static final class Differences implements LongConsumer {
        private static final int MAX_COUNT = 2048;

        private long[] values = new long[4];
        private int count;
        private long seen;
        private long stride = 1;

        @Override
        public void accept(long difference) {
            if (seen++ % stride != 0) return;
            if (count == values.length) values = Arrays.copyOf(values, 2 * count);
            values[count++] = difference;
            if (count == MAX_COUNT) {
                count /= 2;
                for (int i = 0; i < count; i++) values[i] = values[2 * i];
                stride *= 2;
            }
        }

        long[] sorted() {
            return Arrays.stream(values, 0, count).sorted().toArray();
        }
    }

    /** Takes arrivals' times minus their sends', each by its own rank's clock. */
    LongConsumer between(int from, int to) {
        return differences.computeIfAbsent(new Pair(from, to), _ -> new Differences());
    }

    /** Takes for each rank a word that is equal for ranks that share a clock. The lowest rank is the reference. */
    void solve(NavigableMap<Integer, String> hosts) {
        Map<Integer, Tie> open = new TreeMap<>();
        hosts.keySet().forEach(rank -> open.put(rank, new Tie(0, UNBOUNDED)));
        open.put(hosts.firstKey(), new Tie(0, 0));
        while (!open.isEmpty()) {
            int rank = Collections.min(
                            open.entrySet(),
                            Comparator.comparingLong(entry -> entry.getValue().doubt()))
                    .getKey();
            Tie known = Objects.requireNonNull(open.remove(rank));
            ties.put(rank, known);
            open.replaceAll((other, best) -> {
                Tie step = step(rank, other, Objects.equals(hosts.get(rank), hosts.get(other)));
                long doubt = Math.min(UNBOUNDED, known.doubt() + step.doubt());
                return doubt < best.doubt() ? new Tie(known.offset() + step.offset(), doubt) : best;
            });
        }
    }

    private Tie step(int known, int other, boolean sameHost) {
        Tie unmeasured = new Tie(0, sameHost ? NARROW_NANOS : UNBOUNDED);
        long[] there = sorted(known, other);
        long[] back = sorted(other, known);
        int pairs = Math.min(there.length, back.length);
        if (pairs == 0) return unmeasured;
        // A send is timed just after it has left. If its thread lost the CPU in between, it seems to arrive too soon.
        int first = 0;
        while (first < pairs - 1 && there[first] + back[first] < 0) first++;
        long most = there[first];
        long least = -back[first];
        Tie middle = new Tie((least + most) / 2, Math.abs(most - least) / 2);
        if (sameHost) return Math.abs(middle.offset()) + middle.doubt() < NARROW_NANOS ? middle : unmeasured;
        // Wide bounds come from a receiver that was busy, and do not outweigh the hosts' own time keeping.
        boolean mayAgree = least <= 0 && 0 <= most && middle.doubt() > NARROW_NANOS;
        return mayAgree ? new Tie(0, Math.max(most, -least)) : middle;
    }

    private long[] sorted(int from, int to) {
        Differences known = differences.get(new Pair(from, to));
        return known == null ? new long[0] : known.sorted();
    }

    long offset(int rank) {
        return tie(rank).offset();
    }

    /** How far the offset may be wrong; empty if no messages went both ways. */
    Optional<Long> doubt(int rank) {
        return Optional.of(tie(rank).doubt()).filter(doubt -> doubt < UNBOUNDED);
    }

    private Tie tie(int rank) {
        return ties.getOrDefault(rank, new Tie(0, UNBOUNDED));
    }
}
