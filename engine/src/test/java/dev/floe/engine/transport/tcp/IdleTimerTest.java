package dev.floe.engine.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleTimerTest {
    private static final long PAUSE = 1000;

    private long now;
    private int packets = 1;
    private int pauseAtReading;
    private int readings;

    // A debugger or a signal stops this process while packets keep coming.
    private <T> T read(T value) {
        if (readings++ == pauseAtReading) {
            now += PAUSE;
            packets++;
        }
        return value;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void aPauseOfThisSideIsNotThePeersSilence(int reading) {
        pauseAtReading = reading;
        IdleTimer silence = new IdleTimer(() -> read(packets), () -> read(now));
        for (int look = 0; look < 8; look++, now++) assertThat(silence.nanos()).isLessThan(PAUSE);
        now += PAUSE;
        assertThat(silence.nanos()).isGreaterThan(PAUSE);
    }
}
