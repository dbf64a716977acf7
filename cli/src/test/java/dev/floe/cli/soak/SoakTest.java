package dev.floe.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.util.List;
import org.junit.jupiter.api.Test;

class SoakTest {
    @Test
    void trafficSurvivesEveryMishap() {
        Needs.root();
        Child.Result result = Cli.call("soak", "--duration", "0s", "--seed", "1", "--json");
        assertThat(result.status()).as(result.err()).isZero();
        JsonNode report = Cli.json(result);
        assertThat(report.get("mishaps").fieldNames())
                .toIterable()
                .containsExactly("fill", "kill", "reset", "spawn", "stop");
        assertThat(report.get("bytesCompared").asLong()).isPositive();
        assertThat(report.get("conversationsBroken").asLong()).isPositive();
        assertThat(report.at("/after/0/descriptors").asLong()).isPositive();
    }

    @Test
    void growthIsAFinding() {
        Usage warm = new Usage(10 << 20, 1 << 20, 30);
        assertThat(new Usage(11 << 20, 2 << 20, 30).exceeds(warm)).isFalse();
        assertThat(List.of(new Usage(20 << 20, 0, 30), new Usage(0, 10 << 20, 30), new Usage(0, 0, 31)))
                .allMatch(later -> later.exceeds(warm));
    }

    @Test
    void tooFewRanksAreRefused() {
        Child.Result result = Cli.call("soak", "-n", "2");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("3 to 16");
    }
}
