package dev.floe.probes.diagnosis;

import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Draws the state of a job, for the moments that real processes cannot be made to hold. */
final class Sketch {
    static final long NOW = 1_000_000;

    private final List<Map<String, List<Map<String, Object>>>> ranks = new ArrayList<>();
    private final Map<Integer, Phase> phases = new HashMap<>();
    private final Set<Integer> absent = new HashSet<>();
    private long nextId = 1;

    Sketch(int size) {
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new HashMap<>());
            row(
                    rank,
                    "process",
                    "job",
                    "app",
                    "jobId",
                    "1",
                    "rank",
                    rank,
                    "size",
                    size,
                    "pid",
                    100 + rank,
                    "stage",
                    "joined");
            row(rank, "workers", "id", 1, "job", 1);
        }
    }

    Sketch row(int rank, String table, Object... cells) {
        ranks.get(rank).computeIfAbsent(table, _ -> new ArrayList<>()).add(new HashMap<>(Map.of("worker", 1)));
        return set(rank, table, cells);
    }

    /** Changes the table's last row. */
    Sketch set(int rank, String table, Object... cells) {
        for (int i = 0; i < cells.length; i += 2)
            ranks.get(rank).get(table).getLast().put((String) cells[i], cells[i + 1]);
        return this;
    }

    Sketch receives(int rank, int source, long tag) {
        long id = nextId++;
        row(
                rank,
                "queues",
                "id",
                id,
                "kind",
                "posted",
                "service",
                "tag",
                "step",
                "unmatched",
                "peer",
                source,
                "tag",
                tag,
                "mask",
                -1);
        return row(
                rank, "waits", "request", id, "since", NOW - 12_000, "call", "receive", "site", "App.main(App.java:9)");
    }

    /** A receive for which no thread waits, in a rank that last polled so long before the first reading. */
    Sketch polls(int rank, int source, long millisAgo) {
        receives(rank, source, 7).set(rank, "queues", "since", NOW - 12_000);
        ranks.get(rank).get("waits").removeLast();
        return set(rank, "workers", "drivenAt", NOW - millisAgo);
    }

    Sketch holds(int rank, int source, long tag) {
        return row(
                rank,
                "queues",
                "kind",
                "unexpected",
                "service",
                "tag",
                "step",
                "unmatched",
                "peer",
                source,
                "tag",
                tag,
                "since",
                NOW - 12_000);
    }

    Sketch frames(int rank, int peer, long sent, long received) {
        return row(rank, "endpoints", "peer", peer, "state", "open", "framesSent", sent, "framesReceived", received);
    }

    Sketch phase(int rank, Phase phase) {
        phases.put(rank, phase);
        return this;
    }

    Sketch without(int rank) {
        absent.add(rank);
        return this;
    }

    /** Waiting threads have just looked for work, unless their rows say otherwise. */
    JobState read(long millisLater) {
        List<Reading> readings = new ArrayList<>();
        for (int rank = 0; rank < ranks.size(); rank++) {
            if (absent.contains(rank)) continue;
            List<TableImage> tables = new ArrayList<>();
            ranks.get(rank)
                    .forEach((name, rows) -> tables.add(new TableImage(
                            name,
                            rows.stream()
                                    .map(row -> image(row, NOW + millisLater))
                                    .toList(),
                            0,
                            0)));
            readings.add(new Reading(
                    new StateImage(tables), phases.getOrDefault(rank, Phase.RUNNING), NOW + millisLater, "", ""));
        }
        return new Capture(readings, List.of()).jobs().getFirst();
    }

    private static RowImage image(Map<String, Object> row, long now) {
        Map<String, Object> values = new HashMap<>(row);
        values.putIfAbsent("checkedAt", now);
        return new RowImage(values);
    }

    Diagnosis diagnose() {
        return Diagnosis.of(read(0), read(200));
    }
}
