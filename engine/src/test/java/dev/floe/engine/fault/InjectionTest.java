package dev.floe.engine.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.fault.Injection.Point;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class InjectionTest {
    @Test
    void theSeedAndThePointDecideWhichPassesFail() {
        assertThat(failing(7, Point.DELAY, 10)).isEqualTo(failing(7, Point.DELAY, 10));
        assertThat(failing(7, Point.DELAY, 10)).isNotEqualTo(failing(8, Point.DELAY, 10));
        assertThat(failing(7, Point.DELAY, 10)).isNotEqualTo(failing(7, Point.SHORT_READ, 10));
    }

    @Test
    void failsAsOftenAsAsked() {
        assertThat(failing(1, Point.ALLOCATION, 10)).hasSizeBetween(900, 1100);
        assertThat(failing(1, Point.ALLOCATION, 1)).hasSize(10_000);
    }

    private static List<Long> failing(long seed, Point point, long oneIn) {
        return LongStream.range(0, 10_000)
                .filter(pass -> Injection.isDrawn(seed, point, pass, oneIn))
                .boxed()
                .toList();
    }
}
