package dev.floe.cli.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class SetCommandIT {
    @TempDir
    static Path folder;

    private static Child job;

    /** Rank 0 says whenever its sends change between completing at once and waiting for their receive. */
    static final class Sender {
        public static void main(String[] arguments) throws InterruptedException {
            try (Job job = Floe.join()) {
                MemorySegment data = job.allocate(1024);
                boolean eager = false;
                while (true) {
                    job.barrier();
                    if (job.rank() == 0) {
                        var send = job.isend(1, 7, data);
                        boolean done = send.test();
                        if (done != eager) System.out.println(done ? "eager" : "rendezvous");
                        eager = done;
                        job.barrier();
                        send.await();
                    } else {
                        job.barrier();
                        job.receive(0, 7, data);
                    }
                    Thread.sleep(50);
                }
            }
        }
    }

    @BeforeAll
    static void startJob() {
        job = Cli.start(
                Map.of("FLOE_DIR", folder.toString(), "FLOE_MCA_worker_spin_tmie", "1"),
                "run",
                "-n",
                "2",
                "--name",
                "live",
                "--mca",
                "worker_spin_time",
                "7us",
                "-cp",
                System.getProperty("java.class.path"),
                Sender.class.getName());
        job.awaitOutput("eager");
    }

    @AfterAll
    static void endJob() {
        job.close();
    }

    private static Child.Result floe(String... arguments) {
        return Cli.call(Stream.concat(Stream.of(arguments), Stream.of("--state-dir", folder.toString()))
                .toArray(String[]::new));
    }

    private static String variable(int rank, String name) {
        JsonNode all = Cli.json(floe("inspect", "live:" + rank, "vars", "--json"));
        return all.valueStream()
                .filter(variable -> variable.get("name").asText().equals(name))
                .map(variable -> variable.get("value").asText() + " from "
                        + variable.get("source").asText())
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode process(int rank) {
        return Cli.json(floe("ps", "--json"))
                .valueStream()
                .filter(process -> process.get("rank").asInt() == rank)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theEngineActsOnTheNewValue() {
        assertThat(job.out()).doesNotContain("rendezvous");
        Child.Result set = floe("set", "protocol_eager_limit", "512");
        assertThat(set).isEqualTo(new Child.Result(0, "ranks 0-1: protocol_eager_limit = 512 (was 64k)\n", ""));
        job.awaitOutput("rendezvous");
    }

    @Test
    void oneRankChangesAlone() {
        JsonNode changes = Cli.json(floe("set", "live:1", "worker_spin_time", "0", "--json"));
        assertThat(changes).hasSize(1);
        assertThat(changes.get(0).get("outcome").asText()).isEqualTo("set");
        assertThat(changes.get(0).get("previous").asText()).isEqualTo("7us");
        assertThat(variable(0, "worker_spin_time")).isEqualTo("7us from command line");
        assertThat(variable(1, "worker_spin_time")).startsWith("0 from set");
    }

    @Test
    void refusalsNameTheCauseOnceAndChangeNothing() {
        assertRefused("worker_stall_time", "banana", "It must be a time");
        assertRefused("worker_stall_tme", "1s", "Did you mean worker_stall_time?");
        assertRefused("transport", "tcp", "read-only");
        assertThat(variable(0, "worker_stall_time")).endsWith("from default");
    }

    private static void assertRefused(String name, String value, String cause) {
        Child.Result result = floe("set", "live", name, value);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains("ranks 0-1", cause);
    }

    @Test
    void aStoppedRankIsNamedAndTheOtherChanges() {
        long pid = process(1).get("pid").asLong();
        Child.signal(pid, "STOP");
        try {
            Await.until(
                    "rank 1 has stopped", () -> process(1).get("phase").asText().equals("stopped"));
            Child.Result result = floe("set", "live", "worker_yield_time", "3ms");
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.out()).startsWith("rank 0: worker_yield_time = 3ms");
            assertThat(result.err()).contains("rank 1", "kill -CONT " + pid);
        } finally {
            Child.signal(pid, "CONT");
        }
    }

    @Test
    void anUnknownNameWarnsOncePerJob() {
        assertThat(job.err()).containsOnlyOnce("Did you mean worker_spin_time?");
    }
}
