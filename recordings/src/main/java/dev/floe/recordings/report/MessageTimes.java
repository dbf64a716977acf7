package dev.floe.recordings.report;

import dev.floe.engine.event.Events;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.LongConsumer;

/** When the messages of one flow passed one of its ends. */
final class MessageTimes {
    private long[] sequences = new long[16];
    private long[] times = new long[16];
    private int count;

    /** Whether a message is among the one in 2 to the {@code thinning} that are kept. Both ends keep the same. */
    static boolean isKept(long sequence, int thinning) {
        return sequence <= Events.FIRST_SAMPLES
                || Long.numberOfLeadingZeros(sequence * 0x9e3779b97f4a7c15L) >= thinning;
    }

    void add(long sequence, long time) {
        if (count == sequences.length) {
            sequences = Arrays.copyOf(sequences, count + count / 2);
            times = Arrays.copyOf(times, sequences.length);
        }
        sequences[count] = sequence;
        times[count++] = time;
    }

    /** Forgets the messages that are no longer kept, and gives how many are left. */
    int thin(int thinning) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (!isKept(sequences[i], thinning)) continue;
            sequences[kept] = sequences[i];
            times[kept++] = times[i];
        }
        count = kept;
        return kept;
    }

    /** Called after the last message. */
    void sort() {
        long[] sorted = Arrays.copyOf(sequences, count);
        Arrays.sort(sorted);
        long[] placed = new long[count];
        for (int i = 0; i < count; i++) placed[Arrays.binarySearch(sorted, sequences[i])] = times[i];
        sequences = sorted;
        times = placed;
    }

    /** When a message passed, if it was kept. Ask only after {@link #sort}. */
    OptionalLong timeOf(long sequence) {
        int index = Arrays.binarySearch(sequences, sequence);
        return index < 0 ? OptionalLong.empty() : OptionalLong.of(times[index]);
    }

    /** Gives, for each message that both ends saw, the arrival's time minus the send's. */
    void pairWith(MessageTimes arrivals, LongConsumer difference) {
        int other = 0;
        for (int i = 0; i < count; i++) {
            while (other < arrivals.count && arrivals.sequences[other] < sequences[i]) other++;
            if (other == arrivals.count) return;
            // A number that came twice leaves a place without a time.
            if (arrivals.sequences[other] == sequences[i] && times[i] != 0 && arrivals.times[other] != 0) {
                difference.accept(arrivals.times[other] - times[i]);
            }
        }
    }
}
