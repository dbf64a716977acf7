package dev.floe.cli.recording;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One real job that is slow in every way, recorded with the trace profile. */
class TraceRecordingIT {
    private static final String NAME = "<b onclick=\"x\">&amp;";

    @TempDir
    static Path folder;

    private static Path recordings;
    private static Child.Result job;
    private static JsonNode report;

    @BeforeAll
    static void record() {
        recordings = folder.resolve("my recordings");
        job = Cli.run(
                Map.of("FLOE_DIR", folder.resolve("state").toString()),
                Recorded.command(
                        "tour",
                        "-n",
                        "3",
                        "--name",
                        NAME,
                        "--record",
                        recordings.toString(),
                        "--record-profile",
                        "trace",
                        "--mca",
                        "protocol_tag_unexpected_budget",
                        "64k"));
        assertThat(job.status()).as(job.err()).isZero();
        report = Cli.json(Cli.call("report", "--json", "--top", "10000", recordings.toString()));
    }

    @Test
    void leavesOneWholeFilePerRank() {
        assertThat(recordings.toFile().list()).containsExactlyInAnyOrder("rank-0.jfr", "rank-1.jfr", "rank-2.jfr");
        assertThat(report.get("notes").toString()).doesNotContain("dropped", "sampled", "lost");
    }

    @Test
    void theEventsAddUpToTheEnginesCounters() throws IOException {
        for (int rank = 0; rank < 3; rank++) {
            List<RecordedEvent> events = RecordingFile.readAllEvents(recordings.resolve("rank-" + rank + ".jfr"));
            List<Long> totals = new ArrayList<>();
            for (String type : List.of("dev.floe.Send", "dev.floe.Receive")) {
                List<RecordedEvent> messages = events.stream()
                        .filter(event -> event.getEventType().getName().equals(type))
                        .toList();
                totals.addAll(List.of(
                        (long) messages.size(),
                        messages.stream()
                                .mapToLong(event -> event.getLong("bytes"))
                                .sum()));
            }
            assertThat(job.out()).contains("counted " + rank + " " + totals);
        }
        assertThat(report.get("protocols")).hasSize(3).allSatisfy(way -> {
            assertThat(way.at("/sizes/count")).isEqualTo(way.get("messages")).isEqualTo(way.at("/latencies/count"));
            assertThat(way.at("/sizes/sum")).isEqualTo(way.get("bytes"));
        });
    }

    private static JsonNode slowestWithTag(long tag) {
        return report.get("slowest")
                .valueStream()
                .filter(wait -> wait.get("operation").asText().startsWith(tag == Recorded.AFTER_GC ? "receive" : "send")
                        && wait.get("operation").asText().endsWith("tag " + tag))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void eachSlowOperationGetsItsCause() {
        assertThat(slowestWithTag(Recorded.AFTER_GC).get("explanation").asText())
                .matches("rank 1 waited .* for rank 0, which was in a GC pause for .* of it");
        assertThat(slowestWithTag(Recorded.AFTER_GC).get("site").asText()).contains("Recorded.gcPause");
        assertThat(slowestWithTag(Recorded.RECEIVED_LATE).get("cause").asText()).isEqualTo("late-receiver");
        assertThat(slowestWithTag(Recorded.FLOOD).get("cause").asText()).isEqualTo("back-pressure");
    }

    @Test
    void namesTheStraggler() {
        assertThat(report.get("stragglers")).anySatisfy(last -> {
            assertThat(last.get("rank").asInt()).isEqualTo(2);
            assertThat(last.get("worstCollective").asText()).startsWith("allgather");
        });
    }

    @Test
    void theTraceHasAnArrowForEachMessage() throws IOException {
        Path file = folder.resolve("trace.json");
        assertThat(Cli.call("trace", recordings.toString(), "-o", file.toString())
                        .status())
                .isZero();
        Map<String, List<JsonNode>> byPhase = Traces.read(file).stream()
                .collect(Collectors.groupingBy(event -> event.get("ph").asText()));
        long messages = report.get("traffic")
                .valueStream()
                .mapToLong(cell -> cell.get("messages").asLong())
                .sum();
        List<JsonNode> starts =
                byPhase.get("s").stream().map(event -> event.get("id")).toList();
        assertThat(starts).hasSize((int) messages).doesNotHaveDuplicates();
        assertThat(byPhase.get("f").stream().map(event -> event.get("id"))).containsExactlyInAnyOrderElementsOf(starts);
        assertThat(byPhase.get("X"))
                .anyMatch(slice -> slice.get("name").asText().equals("GC pause")
                        && slice.get("pid").asInt() == 1);
        assertThat(byPhase.get("C"))
                .anyMatch(counter -> counter.get("name").asText().startsWith("pool "));
    }

    @Test
    void thePageShowsNamesAsText() {
        assertThat(Cli.call("report", recordings.toString(), "--html").out())
                .contains(
                        "<h1>Job &#60;b onclick=&#34;x&#34;&#62;&#38;amp;: 3 ranks",
                        "in a GC pause",
                        "in use, and the peak")
                .doesNotContain("<b ", "<img");
    }

    @Test
    void theTextSaysWhatItsFiguresRestOn() {
        assertThat(Cli.call("report", recordings.toString()).out())
                .contains("of their time in waits of 1 ms or more")
                .containsPattern("tag +eager +\\d+ +\\S+ \\S+ +all ")
                .doesNotContain("of the SAMPLE", " 0 ns");
    }
}
