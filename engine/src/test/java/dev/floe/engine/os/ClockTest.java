package dev.floe.engine.os;

import static dev.floe.testing.contract.Party.word;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.Request;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.state.Table;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ClockTest {
    @Test
    void settingTheTimeOfDayDoesNotMakeAWaitStall() {
        Ranks.run(1, "self", rank -> {
            long start = Clock.coarseMillis();
            Request receive = rank.ireceive(0, 1, word(0));

            Thread waiter = Thread.ofPlatform().unstarted(() -> receive.test(Await.DEADLINE));
            Clock.hold(start, start);
            try {
                waiter.start();
                Await.until(
                        "the wait sleeps",
                        () -> Arrays.toString(waiter.getStackTrace()).contains("Backoff.sleep"));
                Clock.hold(start + 3_600_000, start);
                Thread.sleep(3 * Clock.TICK_MILLIS);
                assertThat(Table.rowsOf(WaitSchema.TABLE)).isEmpty();
                Clock.hold(start, start + 1000);
                Await.until(
                        "the wait has stalled",
                        () -> !Table.rowsOf(WaitSchema.TABLE).isEmpty());
            } finally {
                waiter.interrupt();
                Threads.join(waiter);
                Clock.release();
            }
            rank.send(0, 1, word(0));
            receive.await();
        });
    }
}
