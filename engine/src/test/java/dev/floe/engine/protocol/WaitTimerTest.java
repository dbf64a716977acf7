package dev.floe.engine.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.api.Request;
import dev.floe.testing.Child;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitTimerTest {
    static final class Program {
        public static void main(String[] arguments) {
            try (Job job = Floe.join()) {
                List<Request> requests = new ArrayList<>();
                for (int i = 0; i < 100; i++) requests.add(job.ireceive(0, 1, MemorySegment.NULL));
                Request offered = job.issend(0, 2, MemorySegment.NULL);
                job.probe(0, 2);
                requests.add(offered);
                requests.add(job.ireceive(0, 1, MemorySegment.NULL));
                offered.test(Duration.ofMillis(200));
                job.receive(0, 2, MemorySegment.NULL);
                for (int i = 0; i < 101; i++) job.send(0, 1, MemorySegment.NULL);
                Request.awaitAll(requests);
            }
        }
    }

    @Test
    void aWaitNamesItsOwnStepWhenTheTableOfQueuesIsFull(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("waits.jfr");
        List<String> command = Child.java(Program.class);
        command.add(1, "-XX:StartFlightRecording:filename=" + file);
        Child.Result result = Child.run(
                Map.of("FLOE_DIR", folder.resolve("state").toString(), "FLOE_MCA_state_queue_rows", "1"), command);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn(
                        event -> event.getEventType().getName().equals("dev.floe.Wait") && event.getBoolean("outbound"))
                .extracting(event -> event.getString("step"))
                .containsOnly("offered");
    }
}
