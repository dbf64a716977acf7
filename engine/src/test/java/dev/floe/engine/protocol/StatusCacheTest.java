package dev.floe.engine.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Status;
import org.junit.jupiter.api.Test;

class StatusCacheTest {
    @Test
    void aStatusIsRightWhetherOrNotItRecurs() {
        for (boolean shared : new boolean[] {false, true}) {
            StatusCache statuses = new StatusCache(shared);
            for (int i = 0; i < 20_000; i++) {
                Status wanted = new Status(i % 3, i % 2 == 0 ? i : 7, i % 5);
                assertThat(statuses.orMissed(statuses.find(wanted.source(), wanted.tag(), wanted.length())))
                        .isEqualTo(wanted);
            }
        }
    }
}
