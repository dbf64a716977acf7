package dev.floe.cli.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SoakIT {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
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
    void aServiceOutlivesItsClients() {
        Child.Result result = Cli.call("soak", "--profile", "service", "--clients", "1000", "--seed", "1", "--json");
        assertThat(result.status()).as(result.err()).isZero();
        JsonNode report = Cli.json(result);
        assertThat(report.get("stages").findValuesAsText("clients"))
                .containsExactly("200", "400", "600", "800", "1000");
        assertThat(report.at("/stages/4/usage/descriptors").asLong()).isPositive();
    }

    @Test
    void aServiceThatSlowsDownIsAFinding() {
        Usage usage = new Usage(0, 0, 0);
        ServiceSoak.Latency quick = new ServiceSoak.Latency(100, 100);
        ServiceSoak.Latency onABusyHost = new ServiceSoak.Latency(900, 800);
        ServiceSoak.Latency slow = new ServiceSoak.Latency(400, 100);
        ServiceSoak.Stage warm = new ServiceSoak.Stage(1, usage, quick, quick);
        assertThat(new ServiceSoak.Stage(5, usage, onABusyHost, onABusyHost).isWorseThan(warm))
                .isFalse();
        assertThat(new ServiceSoak.Stage(5, usage, quick, slow).isWorseThan(warm))
                .isTrue();
    }

    @Test
    void growthIsAFinding() {
        Usage warm = new Usage(10 << 20, 1 << 20, 30);
        assertThat(new Usage(11 << 20, 2 << 20, 30).exceeds(warm)).isFalse();
        assertThat(List.of(new Usage(20 << 20, 0, 30), new Usage(0, 10 << 20, 30), new Usage(0, 0, 31)))
                .allMatch(later -> later.exceeds(warm));
    }

    @Test
    void nativeMemoryThatTheEngineKnowsNothingOfIsSeen() {
        List<String> command = new ArrayList<>(Child.java(Leak.class));
        command.add(1, Gauges.TRACKING);
        Child.Result result = Child.run(Map.of(), command);
        assertThat(result.out().strip()).as(result.err()).isEqualTo("16 MiB more");
    }

    public static final class Leak {
        public static void main(String[] arguments) throws IOException {
            Arena.global().allocate(1 << 20);
            long before = Usage.of(Gauges.read()).nativeBytes();
            Arena.global().allocate(33 << 19);
            System.out.println(((Usage.of(Gauges.read()).nativeBytes() - before) >> 20) + " MiB more");
        }
    }

    @Test
    void tooFewRanksAreRefused() {
        Child.Result result = Cli.call("soak", "-n", "2");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("3 to 16");
    }
}
