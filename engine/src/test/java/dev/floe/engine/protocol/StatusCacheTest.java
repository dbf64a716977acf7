package dev.floe.engine.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Status;
import java.lang.reflect.Method;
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

    // The JVM says nothing about a method that does not exist.
    @Test
    void theJitFlagsNameRealMethods() throws ClassNotFoundException {
        for (String flag : StatusCache.JVM_FLAGS.subList(1, StatusCache.JVM_FLAGS.size())) {
            String[] parts = flag.split(",|::", -1);
            assertThat(Class.forName(parts[1]).getDeclaredMethods())
                    .extracting(Method::getName)
                    .contains(parts[2]);
        }
    }
}
