package dev.floe.engine.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.testing.Child;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolsAndJobsTest {
    @TempDir
    Path folder;

    @Test
    void toolsAndJobsOpenAndCloseInEveryOrder() {
        Child.Result result = Child.run(Map.of("FLOE_DIR", folder.toString()), Child.java(Orders.class));
        assertThat(result).isEqualTo(new Child.Result(0, "done\n", ""));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aBadValueEndsAProgramWithStatus2AndNoStackTrace() {
        Map<String, String> environment =
                Map.of("FLOE_DIR", folder.toString(), "FLOE_MCA_protocol_eager_limit", "banana");
        Child.Result result = Child.run(environment, Child.java(Orders.class));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains("banana", "FLOE_MCA_protocol_eager_limit", "a size");
    }

    /** Needs a process that has never joined, and in which no other test holds a component open. */
    static final class Orders {
        private static final String RING = "transport_shm_ring_size";

        public static void main(String[] arguments) {
            toolsAroundTwoJobs();
            jobAroundTools();
            overlapping();
            System.out.println("done");
        }

        private static void toolsAroundTwoJobs() {
            try (Tools tools = Floe.tools();
                    Session session = tools.newSession()) {
                List<ControlVariable> before = tools.controlVariables();
                ControlVariable ring = tools.controlVariable(RING);
                ring.write("512k");
                Measurement bytes = session.measure(tools.performanceVariable("traffic_bytes_sent"));
                Measurement stage = session.measure(tools.performanceVariable("job_stage"));
                Measurement posted = session.measure(tools.performanceVariable("queue_posted"));
                bytes.start();
                for (int round = 1; round <= 2; round++) {
                    try (Job job = Floe.join()) {
                        assertThat(stage.readText()).isEqualTo("joined");
                        assertThat(ring.readLong()).isEqualTo(512 << 10);
                        assertThatThrownBy(() -> ring.write("1m")).hasMessageContaining("read-only");
                        MemorySegment data = job.allocate(100);
                        var receive = job.ireceive(0, 7, job.allocate(100));
                        assertThat(posted.read()).isEqualTo(1);
                        job.send(0, 7, data);
                        receive.await();
                    }
                    assertThat(bytes.read()).isEqualTo(100L * round);
                    assertThatThrownBy(ring::read).hasMessageContainingAll(RING, "Orders.toolsAroundTwoJobs");
                    assertThat(ring.lastValue()).isEqualTo("512k");
                }
                assertThat(tools.controlVariables()).startsWith(before.toArray(ControlVariable[]::new));
            }
        }

        private static void jobAroundTools() {
            try (Job _ = Floe.join();
                    Tools tools = Floe.tools()) {
                assertThat(tools.controlVariable(RING).read()).isEqualTo("512k");
            }
        }

        private static void overlapping() {
            Tools first = Floe.tools();
            Job job = Floe.join();
            first.close();
            try (Tools second = Floe.tools()) {
                job.close();
                assertThat(second.controlVariable(RING).isValid()).isFalse();
                assertThat(second.controlVariable("transport").read()).isEqualTo("all");
            }
        }
    }
}
