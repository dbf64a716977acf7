package dev.floe.engine.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ConfigurationException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueSyntaxTest {
    enum Action {
        BACKTRACE,
        CORE_DUMP
    }

    private static <T> T parse(Variable.Builder<T> builder, String text) {
        Registry registry = new Registry(Settings.NONE.withCommandLine("v", text));
        Variable<T> variable = builder.declareIn(registry);
        registry.validate();
        return variable.get();
    }

    private static void assertRejected(Variable.Builder<?> builder, String text, String allowed) {
        assertThatThrownBy(() -> parse(builder, text))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("for v [from command line]", allowed);
    }

    @Test
    void aSizeOrATimeIsReadWithoutAVariable() {
        assertThat(Quantities.size(" 1.5k ")).contains(1536L);
        assertThat(Quantities.time("inf")).contains(Variable.FOREVER);
        assertThat(Quantities.size("-1")).isEmpty();
        assertThat(Quantities.time("64k")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0,0",
        "4096,4096",
        "010,10",
        "64k,65536",
        "64K,65536",
        "'  64 kB ',65536",
        "2MB,2097152",
        "1.5MiB,1572864",
        ".5g,536870912",
        "1t,1099511627776",
        "12B,12",
        "0x1b,27",
        "INF,9223372036854775807"
    })
    void sizes(String text, long bytes) {
        assertThat(parse(Variable.size("v", "1"), text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "banana",
                "",
                "k",
                "-1",
                "auto",
                "1.5",
                "1,5k",
                "1.2.3k",
                "64kk",
                "1e9",
                "0x",
                "9999999t",
                "99999999999999999999",
                "5s"
            })
    void badSizes(String text) {
        assertRejected(Variable.size("v", "1"), text, "a size (such as");
    }

    @Test
    void rangesIncludeBothEnds() {
        assertThat(parse(Variable.size("v", "4k").range(4096, 1 << 20), "1m")).isEqualTo(1 << 20);
        assertThat(parse(Variable.size("v", "8k").range(4096, 1 << 20), "4k")).isEqualTo(4096);
        for (String text : List.of("4095", "1048577", "inf")) {
            assertRejected(Variable.size("v", "4k").range(4096, 1 << 20), text, "from 4k to 1m");
        }
        assertRejected(Variable.time("v", "1s").range("1ms", "2min"), "121", "from 1ms to 2min");
    }

    @Test
    void integers() {
        assertThat(parse(Variable.integer("v", "0"), "-7")).isEqualTo(-7);
        assertThat(parse(Variable.integer("v", "0"), "8k")).isEqualTo(8192);
        assertRejected(Variable.integer("v", "0"), "2.5", "a whole number");
        assertRejected(Variable.integer("v", "0"), "2MB", "a whole number");
    }

    @ParameterizedTest
    @CsvSource({
        "80ns,80",
        "50us,50000",
        "200 ms,200000000",
        "1.5s,1500000000",
        "2,2000000000",
        "1m,60000000000",
        "1MIN,60000000000",
        "1h,3600000000000",
        "inf,9223372036854775807"
    })
    void times(String text, long nanos) {
        assertThat(parse(Variable.time("v", "1s"), text)).isEqualTo(Duration.ofNanos(nanos));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1s", "soon", "5k", "999999999h"})
    void badTimes(String text) {
        assertRejected(Variable.time("v", "1s"), text, "a time");
    }

    @Test
    void flags() {
        for (String text : List.of("true", "TRUE", "Yes", "y", "on", "1", "enabled", "t")) {
            assertThat(parse(Variable.flag("v", "no"), text)).as(text).isTrue();
        }
        for (String text : List.of("False", "NO", "n", "off", "0", "disabled", "f")) {
            assertThat(parse(Variable.flag("v", "yes"), text)).as(text).isFalse();
        }
        assertRejected(Variable.flag("v", "no"), "maybe", "true or false");
    }

    @Test
    void choicesAndLists() {
        assertThat(parse(Variable.choice("v", "backtrace", Action.class), "Core-Dump"))
                .isEqualTo(Action.CORE_DUMP);
        assertRejected(Variable.choice("v", "backtrace", Action.class), "x", "one of backtrace, core-dump");
        assertThat(parse(Variable.choices("v", "", Action.class), "core_dump, BACKTRACE,core-dump,"))
                .containsExactly(Action.CORE_DUMP, Action.BACKTRACE);
        assertThat(parse(Variable.choices("v", "backtrace", Action.class), "none"))
                .isEmpty();
        assertRejected(Variable.choices("v", "", Action.class), "backtrace,x", "list of backtrace, core-dump");
    }

    @Test
    void selections() {
        List<String> names = List.of("self", "shm", "tcp");
        assertThat(names.stream().filter(parse(Variable.selection("v", ""), "SHM, self")::allows))
                .containsExactly("self", "shm");
        assertThat(names.stream().filter(parse(Variable.selection("v", ""), "^tcp,shm")::allows))
                .containsExactly("self");
        assertThat(parse(Variable.selection("v", ""), "^tcp,^shm")).hasToString("^tcp,shm");
        assertThat(names).allMatch(parse(Variable.selection("v", "tcp"), "all")::allows);
        for (String text : List.of("shm,^tcp", "^", ",", "shm tcp")) {
            assertRejected(Variable.selection("v", ""), text, "a list to leave out");
        }
    }
}
