package dev.floe.cli.recording;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads a trace, and checks it for what would make Perfetto drop an event. */
final class Traces {
    private Traces() {}

    static List<JsonNode> read(Path file) throws IOException {
        List<JsonNode> events = new ObjectMapper()
                .readTree(file.toFile())
                .get("traceEvents")
                .valueStream()
                .toList();
        assertThat(events).allMatch(event -> nanos(event, "ts") >= 0 && nanos(event, "dur") >= 0);
        Map<String, Long> sent = new HashMap<>();
        events.stream()
                .filter(event -> is(event, "s"))
                .forEach(start -> sent.put(start.get("id").asText(), nanos(start, "ts")));
        assertThat(events)
                .filteredOn(event -> is(event, "f"))
                .allMatch(
                        end -> sent.getOrDefault(end.get("id").asText(), Long.MAX_VALUE) <= nanos(end, "ts"),
                        "follows its send");
        events.stream()
                .filter(event -> is(event, "X") || is(event, "s") || is(event, "f"))
                .sorted(Comparator.<JsonNode>comparingLong(event -> nanos(event, "ts"))
                        .thenComparingLong(event -> -nanos(event, "dur")))
                .collect(Collectors.groupingBy(event -> event.get("tid").asInt()))
                .values()
                .forEach(Traces::checkNesting);
        return events;
    }

    private static void checkNesting(List<JsonNode> track) {
        Deque<Long> openUntil = new ArrayDeque<>();
        for (JsonNode event : track) {
            long start = nanos(event, "ts");
            while (!openUntil.isEmpty() && openUntil.element() <= start) openUntil.pop();
            if (is(event, "X")) {
                long end = start + nanos(event, "dur");
                assertThat(end)
                        .as("the end of %s", event)
                        .isLessThanOrEqualTo(openUntil.isEmpty() ? end : openUntil.element());
                openUntil.push(end);
            } else {
                assertThat(openUntil).as("the slices around %s", event).isNotEmpty();
            }
        }
    }

    private static boolean is(JsonNode event, String phase) {
        return event.get("ph").asText().equals(phase);
    }

    private static long nanos(JsonNode event, String field) {
        return Math.round(1000 * event.path(field).asDouble());
    }
}
