package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Endpoint;
import dev.floe.testing.Child;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrafficIT {
    @Test
    void eachServiceHasItsRow(@TempDir Path folder) {
        Map<String, String> environment = Map.of("FLOE_DIR", folder.toString());
        Child.run(environment, Child.java(NeverCloses.class));
        assertThat(Cli.json(Cli.run(environment, "inspect", "traffic", "--json")))
                .extracting(row -> row.get("service").asText() + " " + row.get("bytesSent"))
                .containsExactlyInAnyOrder("active-message 3", "stream 5", "put 7");
    }

    /** It leaves its state file behind. */
    public static final class NeverCloses {
        public static void main(String[] arguments) {
            Job job = Floe.join();
            Endpoint self = job.endpoint(0);
            job.worker().onMessage(1, _ -> {});
            self.sendMessage(1, MemorySegment.NULL, job.allocate(3));
            self.stream().write(job.allocate(5));
            self.unpack(job.memory().register(job.allocate(8)).key()).put(0, job.allocate(7));
        }
    }
}
