package dev.floe.engine.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Worker;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.state.Table;
import dev.floe.engine.variable.Handle;
import dev.floe.engine.variable.Registry;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The default wraps a slot's lap number several times. {@code -Dfloe.messages=4300000000} goes past 32 bits. */
class LongRingTest {
    private static final long MESSAGES = Long.getLong("floe.messages", 1_000_000);
    private static final int BURST = 50;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyMessageComesOnceAndInOrder() {
        Catalog.declareVariables();
        try (Handle _ = Registry.global().override("transport", "shm");
                Worker worker = Floe.openWorker()) {
            Endpoint self = worker.endpoint(0);
            MemorySegment word = worker.memory().allocate(Long.BYTES);
            for (long first = 0; first < MESSAGES; first += BURST) exchange(self, word, first);
            assertThat(self.transport()).isEqualTo("shm");
            assertThat(Table.rowsOf("routes")).anyMatch(route -> route.number("messagesReceived") >= MESSAGES);
            worker.memory().free(word);
        }
    }

    private static void exchange(Endpoint self, MemorySegment word, long first) {
        for (long number = first; number < first + BURST; number++) {
            word.set(ValueLayout.JAVA_LONG, 0, number);
            self.send(1, word);
        }
        for (long number = first; number < first + BURST; number++) {
            self.receive(1, word);
            long found = word.get(ValueLayout.JAVA_LONG, 0);
            if (found != number) throw new AssertionError("message " + found + " came in place of " + number);
        }
    }
}
