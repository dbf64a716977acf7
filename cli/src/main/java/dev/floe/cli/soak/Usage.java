package dev.floe.cli.soak;

import dev.floe.engine.text.Text;
import java.util.List;

/**
 * What a member holds while no conversation is under way.
 *
 * @param nativeBytes what its arenas hold, and the shared memory that it has touched
 */
record Usage(long heapBytes, long nativeBytes, long descriptors) {
    // Pools and caches keep their peak, which a short warm-up may not have reached.
    private static final long SLACK_BYTES = 8 << 20;

    static Usage of(List<Long> numbers) {
        return new Usage(numbers.get(0), numbers.get(1), numbers.get(2));
    }

    boolean exceeds(Usage earlier) {
        return heapBytes > earlier.heapBytes + SLACK_BYTES
                || nativeBytes > earlier.nativeBytes + SLACK_BYTES
                || descriptors > earlier.descriptors;
    }

    @Override
    public String toString() {
        return "heap " + Text.bytes(heapBytes) + ", native " + Text.bytes(nativeBytes) + ", " + descriptors
                + " descriptors";
    }
}
