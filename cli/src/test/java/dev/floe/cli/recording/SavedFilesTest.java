package dev.floe.cli.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.engine.schema.NumberColumn;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.probes.diagnosis.Stall;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Reading;
import dev.floe.recordings.snapshot.SnapshotFile;
import dev.floe.testing.Child;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of format 1, which every release must open and nobody may regenerate; and damaged copies of them. */
class SavedFilesTest {
    private static final Path KEPT = Path.of("src/test/resources/formats/1");
    private static final Path SNAPSHOT = KEPT.resolve("stall.snapshot");
    private static final Path WATCHED = KEPT.resolve("watched.snapshot");
    private static final Path RECORDING = KEPT.resolve("recording/rank-0.jfr");

    @TempDir
    Path folder;

    private static String out(Object... words) {
        Child.Result result = call(words);
        assertThat(result.status()).as(result.toString()).isLessThan(2);
        return result.out();
    }

    private static Child.Result call(Object... words) {
        return Cli.call(Stream.of(words).map(Object::toString).toArray(String[]::new));
    }

    private static byte[] unzipped(Path file) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return in.readAllBytes();
        }
    }

    @Test
    void aSnapshotOfFormat1Opens() {
        assertThat(Cli.json(call("why", "--json", SNAPSHOT)).get("verdict").asText())
                .isEqualTo("deadlock");
        assertThat(out("inspect", SNAPSHOT, "vars")).contains("protocol_eager_limit");
        assertThat(out("explain", SNAPSHOT)).contains("shm");
        assertThat(out("stacks", SNAPSHOT)).contains("Stall.main");
        assertThat(out("report", SNAPSHOT)).contains("in a GC pause", "still waiting");
        assertThat(out("diff", SNAPSHOT, SNAPSHOT)).contains("0 changes");
    }

    @Test
    void aStateFileOfFormat1Opens() throws IOException {
        Path state = Files.write(folder.resolve("rank.state"), unzipped(KEPT.resolve("rank-1.state.gz")));
        assertThat(out("inspect", state, "queues")).containsPattern("posted +0 +9");
    }

    @Test
    void theFilesOfAWatchedJobOpen() throws IOException {
        assertThat(out("why", WATCHED))
                .contains("halo (3 ranks): deadlock", "a message with tag 42 from rank 0 (MPI_Send at halo.c:15)");
        assertThat(out("stacks", WATCHED)).contains("halo.c:16");
        Path state = Files.write(folder.resolve("rank.state"), unzipped(KEPT.resolve("watched-rank-1.state.gz")));
        assertThat(out("inspect", state, "queues")).containsPattern("posted +0 +41 .*MPI_Irecv");
    }

    @Test
    void noNumberInAWatchedRanksStateBreaksItsDiagnosis() {
        List<Reading> readings = SnapshotFile.read(WATCHED).readings();
        for (Reading reading : readings) {
            for (TableImage table : reading.image().tables()) {
                for (String column : table.rows().isEmpty()
                        ? Set.<String>of()
                        : table.rows().getFirst().values().keySet()) {
                    for (long value : List.of(-2L, 0L, 3L, (long) Integer.MAX_VALUE, Long.MIN_VALUE)) {
                        // A job of a million ranks is legal, and only slow.
                        if (column.equals("size") && value > 3) continue;
                        List<RowImage> rows = table.rows().stream()
                                .map(row -> row.with(new NumberColumn(column, 0), value))
                                .toList();
                        Reading damaged = reading.withTable(new TableSchema(table.name()), rows);
                        Capture capture = new Capture(
                                readings.stream()
                                        .map(other -> other.equals(reading) ? damaged : other)
                                        .toList(),
                                List.of());
                        assertThatCode(() -> capture.jobs()
                                        .forEach(job ->
                                                Diagnosis.of(job, job).stalls().forEach(Stall::describe)))
                                .as("%s.%s = %d", table.name(), column, value)
                                .doesNotThrowAnyException();
                    }
                }
            }
        }
    }

    @Test
    void noNumberInASnapshotBreaksItsReportOrItsDiff() {
        Random random = new Random(1);
        List<Long> values = List.of(-2L, 0L, 1L, 3L, 1L << 30, Long.MIN_VALUE, Long.MAX_VALUE);
        List<Reading> readings = SnapshotFile.read(SNAPSHOT).readings();
        Path file = folder.resolve("damaged.snapshot");
        for (int round = 0; round < 40; round++) {
            Reading damaged = readings.getFirst();
            for (String name : List.of("endpoints", "routes", "waits", "queues", "pools", "events")) {
                TableSchema table = new TableSchema(name);
                List<RowImage> rows = new ArrayList<>();
                for (RowImage row : damaged.image().table(table).rows()) {
                    List<String> columns = row.values().keySet().stream()
                            .filter(column -> row.values().get(column) instanceof Number)
                            .sorted()
                            .toList();
                    NumberColumn column = new NumberColumn(columns.get(random.nextInt(columns.size())), 0);
                    rows.add(random.nextBoolean() ? row : row.with(column, values.get(random.nextInt(values.size()))));
                }
                damaged = damaged.withTable(table, rows);
            }
            SnapshotFile.write(file, new Capture(List.of(damaged, readings.getLast()), List.of()));
            for (Child.Result result :
                    List.of(call("report", round % 2 == 0 ? "--html" : "--top=3", file), call("diff", SNAPSHOT, file)))
                assertThat(result.err()).as("round %d", round).isEmpty();
        }
    }

    @Test
    void aRecordingOfFormat1Opens() {
        JsonNode report = Cli.json(call("report", "--json", RECORDING.getParent()));
        assertThat(report.get("slowest"))
                .anyMatch(wait -> wait.get("cause").asText().equals("gc-pause")
                        && wait.get("blamedRank").asInt() == 0);
        assertThat(report.at("/traffic/0/messages").asInt()).isEqualTo(102);
        assertThat(report.at("/protocols/0/latencies/count")).isEqualTo(report.at("/protocols/0/messages"));
    }

    @Test
    void snapshotsOfSeparateHostsAreMerged() {
        List<Reading> readings = SnapshotFile.read(SNAPSHOT).readings();
        for (int i = 0; i < 2; i++)
            SnapshotFile.write(folder.resolve(i + ".snapshot"), new Capture(List.of(readings.get(i)), List.of()));
        Path all = folder.resolve("all.snapshot");
        out("snapshot", folder.resolve("0.snapshot"), folder.resolve("1.snapshot"), "-o", all);
        assertThat(SnapshotFile.read(all).readings()).containsExactlyInAnyOrderElementsOf(readings);
    }

    @Test
    void aSnapshotThatWasUnpackedAndSavedByAnEditorOpens() throws IOException {
        String text = "\uFEFF" + new String(unzipped(SNAPSHOT), StandardCharsets.UTF_8) + "\r\n";
        assertThat(out("why", Files.writeString(folder.resolve("edited.json"), text)))
                .isEqualTo(out("why", SNAPSHOT));
    }

    @Test
    void aBadFileGetsOneLineAndStatus2() throws IOException {
        byte[] recording = Files.readAllBytes(RECORDING);
        byte[] snapshot = Files.readAllBytes(SNAPSHOT);
        byte[] newer = recording.clone();
        newer[5] = 9;
        byte[] scrambled = recording.clone();
        Arrays.fill(scrambled, 68, scrambled.length, (byte) 0x7f);
        byte[] flipped = snapshot.clone();
        flipped[flipped.length - 6] ^= 1;
        for (String command : List.of("report", "why")) {
            refuses(command, new byte[0], "is empty");
            refuses(command, "hello\n".getBytes(StandardCharsets.UTF_8), "is neither");
            refuses(command, "{\"a\": 1}".getBytes(StandardCharsets.UTF_8), "not a Floe snapshot");
            refuses(
                    command,
                    "{\"format\": \"floe-snapshot\", \"version\": 2}".getBytes(StandardCharsets.UTF_8),
                    "newer Floe");
            refuses(command, ("{\"a\":" + "[".repeat(100_000)).getBytes(StandardCharsets.UTF_8), "no snapshot");
            refuses(command, Arrays.copyOf(snapshot, snapshot.length / 2), "cut short");
            refuses(command, flipped, "damaged");
        }
        refuses("report", Arrays.copyOf(recording, recording.length / 2), "cut short");
        refuses("report", Arrays.copyOf(recording, 10), "cut short");
        refuses("report", newer, "newer JFR format");
        refuses("report", scrambled, "damaged");
        refuses("why", recording, "floe report");
    }

    private void refuses(String command, byte[] contents, String words) throws IOException {
        Child.Result result = call(command, Files.write(folder.resolve("bad.file"), contents));
        assertThat(result.status()).as(result.toString()).isEqualTo(2);
        assertThat(result.err().lines()).singleElement().asString().contains("bad.file", words);
    }

    @Test
    void theOtherRanksAreReportedWhenOneFileIsDamaged() throws IOException {
        Files.copy(RECORDING.resolveSibling("rank-1.jfr"), folder.resolve("rank-1.jfr"));
        Files.write(folder.resolve("rank-0.jfr"), Arrays.copyOf(Files.readAllBytes(RECORDING), 1000));
        Child.Result result = call("report", folder);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("rank 1 waited", "no events of rank 0");
        assertThat(result.err()).contains("rank-0.jfr is cut short");
    }

    @Test
    void aResultNeverReplacesItsInput() throws IOException {
        Path copy = Files.copy(RECORDING, folder.resolve("rank-0.jfr"));
        assertThat(call("trace", folder, "-o", copy).status()).isEqualTo(2);
        assertThat(copy).hasSameBinaryContentAs(RECORDING);
    }
}
