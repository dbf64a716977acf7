package dev.floe.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.testing.Child;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that outgrows a pool and a cache, under a plain recording. */
class RecordedShortagesTest {
    private static final int MESSAGE_BYTES = 4100;
    private static final int MESSAGES = 10;

    static final class Program {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                // The budget takes all these messages, but their pool has only eight elements.
                MemorySegment data = job.allocate(MESSAGE_BYTES);
                for (int i = 0; i < MESSAGES; i++) job.send(0, i, data.fill((byte) i));
                job.probe(0, MESSAGES - 1);
                for (int i = 0; i < MESSAGES; i++) {
                    job.receive(0, i, data);
                    assertThat(data.mismatch(job.allocate(MESSAGE_BYTES).fill((byte) i)))
                            .isEqualTo(-1);
                }
                job.memory().register(job.allocate(100)).close();
                MemorySegment second = job.allocate(200);
                job.memory().register(second).close();
                job.memory().free(second);
            }
        }
    }

    @Test
    void exhaustionEvictionAndInvalidationAreRecorded(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("plain.jfr");
        List<String> command = Child.java(Program.class);
        command.add(1, "-XX:StartFlightRecording:filename=" + file);
        Child.Result result = Child.run(
                Map.of(
                        "FLOE_DIR", folder.resolve("state").toString(),
                        "FLOE_MCA_protocol_tag_unexpected_budget", "47k",
                        "FLOE_MCA_memory_cache_max_regions", "1"),
                command);
        assertThat(result.status()).as(result.err()).isZero();

        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        assertThat(described(events, "PoolExhausted", "pool", "capacity")).containsOnly("unexpected-16k 8");
        assertThat(described(events, "CacheMiss", "cache", "bytes")).containsOnly("worker 0 100", "worker 0 200");
        assertThat(described(events, "CacheEviction", "cache", "bytes")).containsExactly("worker 0 100");
        assertThat(described(events, "CacheInvalidation", "cache", "bytes")).containsExactly("worker 0 200");
    }

    private static List<String> described(List<RecordedEvent> events, String type, String name, String figure) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.floe." + type))
                .map(event -> event.getString(name) + " " + event.getLong(figure))
                .toList();
    }
}
