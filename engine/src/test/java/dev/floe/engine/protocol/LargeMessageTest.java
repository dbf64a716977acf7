package dev.floe.engine.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Payload;
import dev.floe.testing.Ranks;
import dev.floe.testing.contract.Party;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeMessageTest {
    private static final long LENGTH = (1L << 31) + 4099;

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aMessageBeyondTwoGibibytesArrives(String transport) {
        // A list of the same block over and over has the length without the memory.
        int block = 1 << 22;
        Ranks.run(2, transport, rank -> {
            MemorySegment repeated = Party.pattern(rank.rank(), block, false);
            MemorySegment tail = Party.pattern(rank.rank() + 2, (int) (LENGTH % block), false);
            List<MemorySegment> parts = new ArrayList<>(Collections.nCopies((int) (LENGTH / block), repeated));
            parts.add(tail);
            if (rank.rank() == 0) {
                rank.send(1, 1, Payload.of(parts));
            } else {
                assertThat(rank.receive(0, 1, Payload.of(parts)).length()).isEqualTo(LENGTH);
                Party.assertPattern(repeated, 0);
                Party.assertPattern(tail, 2);
            }
        });
    }
}
