package dev.floe.probes.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProcessStateTest {
    private Reading reading = new Reading(new StateImage(List.of()), Phase.RUNNING, 0, "", "");

    private ProcessState with(String table, List<Map<String, Object>> rows) {
        reading = reading.withTable(
                new TableSchema(table), rows.stream().map(RowImage::new).toList());
        return new ProcessState(reading);
    }

    @Test
    void trafficDoesNotFallWhenAConnectionIsNoLongerListed() {
        with("routes", List.of(Map.of("messagesSent", 2, "bytesReceived", 5)));
        ProcessState process = with(
                "counters",
                List.of(
                        Map.of("name", "closed_routes_messages_sent", "value", 30),
                        Map.of("name", "closed_routes_bytes_received", "value", 70)));
        assertThat(process.traffic()).isEqualTo(new Traffic(32, 0, 0, 75));
    }

    @Test
    void aConnectionIsNotExplainedByItsNamesakeInTheJobsWorker() {
        with("workers", List.of(Map.of("id", 0, "job", 1), Map.of("id", 1)));
        with(
                "components",
                List.of(
                        Map.of("framework", "transport", "name", "shm"),
                        Map.of("framework", "transport", "name", "tcp")));
        ProcessState process = with(
                "endpoints",
                List.of(
                        Map.of("worker", 0, "peer", 1, "transport", "shm"),
                        Map.of("worker", 1, "peer", 1, "transport", "tcp")));
        assertThat(Explanation.of(process, process.endpoints().getLast()).candidates())
                .filteredOn(Explanation.Candidate::chosen)
                .extracting(Explanation.Candidate::transport)
                .containsExactly("tcp");
    }

    @Test
    void aRankThatHasOnlyReceivedShowsItsPeersTransport() {
        with("workers", List.of(Map.of("job", 1)));
        with("components", List.of(Map.of("framework", "transport", "name", "shm")));
        with("process", List.of(Map.of("rank", 0, "size", 2)));
        Reading receiver = with("endpoints", List.of(Map.of("worker", 0, "peer", 1, "framesReceived", 1)))
                .reading();
        with("process", List.of(Map.of("rank", 1, "size", 2)));
        Reading sender = with("endpoints", List.of(Map.of("worker", 0, "peer", 0, "transport", "shm")))
                .reading();
        ProcessState process = new Capture(List.of(receiver, sender), List.of())
                .jobs()
                .getFirst()
                .processes()
                .getFirst();
        assertThat(process.endpoints()).extracting(EndpointState::transport).containsExactly("shm");
        assertThat(Explanation.of(process, 1).candidates())
                .noneMatch(Explanation.Candidate::chosen)
                .hasSize(1);
    }

    @Test
    void aFaultsHeadlineIsOneSentence() {
        assertThat(new FaultState("request", 0, "main", "It is too long.\nMore", "App.main(App.java:9)", "").headline())
                .isEqualTo("It is too long, at App.main(App.java:9)");
    }
}
