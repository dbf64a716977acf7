package dev.floe.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({
        "999, 999 ns",
        "1000, 1 us",
        "1149, 1.1 us",
        "1150, 1.2 us",
        "-1150, -1.2 us",
        "9950000, 10 ms",
        "100000000000, 100 s",
        "210000000000, 3.5 min",
        "9223372036854775807, 2562047.8 h"
    })
    void aDurationHasAtMostOneDecimal(long nanos, String text) {
        assertThat(Text.duration(nanos)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"0, 0 B", "-1, -1 B", "1023, 1023 B", "1280, 1.3 KiB", "10485760, 10 MiB"})
    void soHasASize(long count, String text) {
        assertThat(Text.bytes(count)).isEqualTo(text);
    }
}
