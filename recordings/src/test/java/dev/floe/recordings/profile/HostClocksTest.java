package dev.floe.recordings.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class HostClocksTest {
    private static final long MILLI = 1_000_000;
    private static final long HOUR = 3_600_000 * MILLI;
    private static final long LATENCY = 5_000;

    /** Host 1's clock reads as {@code clock} says, its wall clock is wrong, and its messages back take this long. */
    private static HostClocks exchange(LongUnaryOperator clock, long wallError, long back) {
        HostClocks clocks = new HostClocks(new long[] {0, wallError - clock.applyAsLong(0)}, HOUR);
        for (long time = 0; time < HOUR; time += 1000 * MILLI) {
            clocks.add(0, time, 1, clock.applyAsLong(time + LATENCY));
            if (back > 0) clocks.add(1, clock.applyAsLong(time), 0, time + back);
        }
        clocks.solve();
        return clocks;
    }

    @Test
    void followsADriftOverAnHour() {
        LongUnaryOperator clock = time -> time + 30 * MILLI - time / 20_000;
        HostClocks clocks = exchange(clock, 900 * MILLI, LATENCY);
        assertThat(clocks.doubt(0, 1)).isLessThan(2 * LATENCY);
        for (long time : new long[] {0, HOUR / 2, HOUR}) {
            long own = clock.applyAsLong(time);
            assertThat(own - clocks.tie(1).offsetAt(own)).isCloseTo(time, within(4 * LATENCY));
        }
    }

    @Test
    void doubtsAClockThatJumped() {
        HostClocks clocks = exchange(time -> time + (time > HOUR / 2 ? 50 * MILLI : 0), 0, LATENCY);
        assertThat(clocks.doubt(0, 1)).isGreaterThan(25 * MILLI);
    }

    @Test
    void trustsOneNarrowBoundOnlyWhereTheWallClocksAgree() {
        HostClocks agreeing = exchange(time -> time + 30 * MILLI, 50_000, 100 * MILLI);
        assertThat(agreeing.doubt(0, 1)).isLessThan(100_000);
        assertThat(agreeing.tie(1).offset()).isCloseTo(30 * MILLI, within(2 * LATENCY));
        assertThat(exchange(time -> time, 20 * MILLI, 100 * MILLI).doubt(0, 1)).isGreaterThanOrEqualTo(50 * MILLI);
        assertThat(exchange(time -> time, 20 * MILLI, 0).doubt(0, 1)).isEqualTo(-1);
    }
}
