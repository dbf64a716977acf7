package dev.floe.cli.perf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PerfCommandIT {
    private static final String ALL =
            Arrays.stream(PerfTest.values()).map(PerfTest::label).collect(Collectors.joining(","));

    private static Child.Result perf(String arguments) {
        return Cli.call(("perf --bind none -J-XX:TieredStopAtLevel=1 " + arguments).split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void everyTestDeliversEveryByte(String transport) {
        Child.Result result = perf("-t " + ALL + " -n 70 -w 5 --check --json -x " + transport);
        assertThat(result.status()).as(result.err()).isZero();
        JsonNode rows = Cli.json(result);
        assertThat(String.join(",", rows.findValuesAsText("test"))).isEqualTo(ALL);
        assertThat(rows.findValuesAsText("transport")).containsOnly(transport);
        assertThat(rows.findValuesAsText("iterations")).containsOnly("70");
    }

    @Test
    void aSweepWithIdleRanksGivesOneCsvRowPerSize() {
        Child.Result result = perf("-t tag_bw,am_bw,put_lat,allreduce -s 64k..256k -n 5 -w 1 --check --csv --ranks 3");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines().map(line -> line.split(",")[2]).limit(5))
                .containsExactly("bytes", "65536", "131072", "262144", "65536");
        assertThat(result.out().lines()).hasSize(13);
    }

    @Test
    void growthGivesARatioForEachCase() {
        Child.Result result = Cli.call("perf", "--growth", "--json");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.err()).isEmpty();
        JsonNode rows = Cli.json(result);
        assertThat(rows.findValuesAsText("name")).contains("queued, any tag", "closing regions", "heap after requests");
        assertThat(rows).hasSize(12).allMatch(row -> row.get("ratio").isNumber());
    }

    @Test
    void theCheckFindsOneWrongByte() {
        MemorySegment buffer = MemorySegment.ofArray(new byte[100]);
        Buffers.fill(buffer, 3);
        buffer.set(ValueLayout.JAVA_BYTE, 77, (byte) ~buffer.get(ValueLayout.JAVA_BYTE, 77));
        assertThatThrownBy(() -> Buffers.verify(buffer, 3)).hasMessageContaining("byte 77 of message 3");
    }

    @ParameterizedTest
    @CsvSource({
        "-t tag_lt,tag_lat",
        "-s banana,no message size",
        "-s 1m..8,runs backwards",
        "'-s ,',at least one size",
        "'-t ,',at least one test",
        "-n 0,at least 1",
        "-t fadd -s 16,4 or 8"
    })
    void badInputIsExplained(String arguments, String words) {
        Child.Result result = perf(arguments);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(words).hasLineCount(1);
    }
}
