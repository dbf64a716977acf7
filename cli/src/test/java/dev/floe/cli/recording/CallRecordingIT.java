package dev.floe.cli.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.CallLogFormat.Header;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads the stored logs of an MPI job, and copies that are changed as clusters and mishaps would change them. */
class CallRecordingIT {
    private static final String STORED = LogCopy.STORED.toString();
    private static final String FINDING = "waited 64% of the run for rank 2 in MPI_Allreduce at late.c:120";
    private static final long SECOND = 1_000_000_000;

    @TempDir
    Path folder;

    private static JsonNode report(Object path) {
        Child.Result result = Cli.call("report", "--json", path.toString());
        assertThat(result.status()).as(result.err()).isZero();
        return Cli.json(result);
    }

    private void copy(int... ranks) throws IOException {
        for (int rank : ranks) new LogCopy(rank).write(folder, "ring." + rank);
    }

    private List<JsonNode> trace(Object path, String... options) throws IOException {
        Path file = folder.resolve("trace.json");
        String[] words = Stream.concat(Stream.of("trace", path.toString(), "-o", file.toString()), Stream.of(options))
                .toArray(String[]::new);
        assertThat(Cli.call(words).status()).isZero();
        return Traces.read(file);
    }

    private static List<JsonNode> where(List<JsonNode> events, String key, String value) {
        return events.stream()
                .filter(event -> event.get(key).asText().equals(value))
                .toList();
    }

    @Test
    void reportsInEveryForm() {
        assertThat(Cli.call("report", STORED).out())
                .contains(
                        "1. ranks 0-1 " + FINDING,
                        "what rank 2 did between MPI_Sendrecv at late.c:121 and MPI_Allreduce",
                        "8, 8 KiB")
                .doesNotContain("Notes");
        assertThat(Cli.call("report", "--html", STORED).out())
                .contains("<span>ranks 0-1 " + FINDING, "<svg")
                .doesNotContainPattern("[\" ]NaN");
        JsonNode report = report(STORED);
        assertThat(report.at("/profile/findings")).hasSize(3);
        assertThat(report.at("/profile/sites/0/byRank").findValuesAsText("calls"))
                .containsExactly("8", "8", "8");
        assertThat(report.at("/stragglers/0/rank").asInt()).isEqualTo(2);
        assertThat(report.at("/protocols/0/sizes/median").asInt()).isEqualTo(1024);
        long waiting = report.at("/profile/waitingNanos").asLong();
        for (String parts : List.of("/profile/waits", "/profile/pairs", "/causes"))
            assertThat(report.at(parts).findValues("nanos").stream()
                            .mapToLong(JsonNode::asLong)
                            .sum())
                    .as(parts)
                    .isEqualTo(waiting);
        assertThat(report.at("/profile/ranks").findValues("causedNanos").stream()
                        .mapToLong(JsonNode::asLong)
                        .sum())
                .isCloseTo(waiting, within(1000L));
    }

    @Test
    void tracesCallsWaitsAndMessages() throws IOException {
        List<JsonNode> events = trace(STORED);
        assertThat(where(events, "name", "MPI_Allreduce")).hasSize(24);
        assertThat(where(events, "name", "waiting for rank 2")).hasSizeGreaterThanOrEqualTo(16);
        assertThat(where(events, "ph", "f")).hasSize(24);

        List<JsonNode> part = trace(STORED, "--from", "150ms", "--to", "250ms");
        assertThat(where(part, "name", "MPI_Allreduce")).hasSizeBetween(3, 9);
        assertThat(where(part, "ph", "s")).hasSameSizeAs(where(part, "ph", "f"));
    }

    private JsonNode onThreeHosts(long aheadNanos) throws IOException {
        copy(0);
        new LogCopy(1).onHost(1, time -> time + 500 * SECOND, aheadNanos).write(folder, "ring.1");
        long start = new LogCopy(2).get(Header.STARTED_AT);
        new LogCopy(2)
                .onHost(2, time -> time - start + (time - start) / 10_000, -aheadNanos)
                .write(folder, "ring.2");
        return report(folder);
    }

    @Test
    void alignsClocksThatAreApartAndDrift() throws IOException {
        JsonNode report = onThreeHosts(300_000);
        assertThat(report.at("/profile/findings/0/text").asText())
                .contains("ranks 0-1 waited", "for rank 2 in MPI_Allreduce");
        long truth = report(STORED).at("/profile/waitingNanos").asLong();
        assertThat(report.at("/profile/waitingNanos").asLong()).isBetween(truth * 9 / 10, truth + truth / 100);
        assertThat(report.get("notes").toString()).contains("clocks were aligned");
    }

    // A rank that is always late gives a bound on its clock in one direction only.
    @Test
    void blamesOnlyWhatMessagesProveWhenWallClocksAreWrong() throws IOException {
        JsonNode report = onThreeHosts(7 * SECOND);
        long truth = report(STORED).at("/profile/waitingNanos").asLong();
        long waiting = report.at("/profile/waitingNanos").asLong();
        assertThat(waiting).isLessThan(truth);
        assertThat(waiting + report.at("/profile/unknownNanos").asLong()).isGreaterThan(truth * 9 / 10);
        assertThat(report.at("/profile/pairs"))
                .allMatch(pair ->
                        pair.get("lateRank").asInt() == 2 || pair.get("nanos").asLong() < SECOND / 1000);
        assertThat(report.at("/ranks/1/clockOffsetNanos").asLong()).isCloseTo(7 * SECOND, within(SECOND / 10));
        assertThat(report.at("/ranks/2/clockOffsetNanos").asLong()).isCloseTo(-7 * SECOND, within(SECOND / 10));
    }

    @Test
    void blamesNobodyAcrossClocksThatCannotBeAligned() throws IOException {
        // Without rank 0 no collective is whole, and messages go only from rank 1 to rank 2.
        copy(1);
        new LogCopy(2).onHost(2, time -> time + SECOND, 5 * SECOND).write(folder, "ring.2");
        JsonNode report = report(folder);
        assertThat(report.at("/profile/waits")).isEmpty();
        assertThat(report.get("notes").toString()).contains("The clock of rank 2 cannot be aligned");
    }

    @Test
    void blamesNobodyElseWhenTheLateRankIsMissing() throws IOException {
        copy(0, 1);
        JsonNode report = report(folder);
        assertThat(report.at("/profile/findings/0/kind").asText()).isEqualTo("unknown");
        assertThat(report.at("/profile/waits").findValuesAsText("call"))
                .doesNotContain("MPI_Allreduce", "MPI_Finalize");
        assertThat(report.get("notes").toString()).contains("no log of rank 2");
        assertThat(Cli.call("report", "--html", folder.toString()).status()).isZero();
    }

    @Test
    void judgesOnlyAsFarAsACutLogGoes() throws IOException {
        copy(0, 1);
        new LogCopy(2).cutAfter(8, CallLogFormat.Cut.LIMIT).write(folder, "ring.2");
        JsonNode site = report(folder).at("/profile/sites/0");
        assertThat(site.get("calls").asInt()).isEqualTo(20);
        assertThat(site.get("waitingNanos").asDouble() / site.get("nanos").asDouble())
                .isCloseTo(0.5, within(0.1));
        assertThat(site.get("unknownNanos").asDouble() / site.get("nanos").asDouble())
                .isCloseTo(0.5, within(0.1));
    }

    @Test
    void aJobThatDidNotFinishIsTheFirstFinding() throws IOException {
        copy(0, 1);
        new LogCopy(2).cutAfter(8, CallLogFormat.Cut.NONE).write(folder, "ring.2");
        assertThat(Cli.call("report", folder.toString()).out())
                .contains("1. rank 2 did not finish", "     rank 2 after MPI_");
    }

    @Test
    void aTraceSaysWhereToLook() {
        String file = folder.resolve("trace.json").toString();
        assertThat(Cli.call("trace", STORED, "-o", file).err())
                .startsWith("The longest wait is at ")
                .contains("for rank 2 to call MPI_Allreduce");
        String jfr = LogCopy.STORED.resolveSibling("recording").toString();
        assertThat(Cli.call("trace", jfr, "-o", file).err())
                .startsWith("The longest wait is at 9.9 s: rank 1 waited 2.5 s");
        assertThat(Cli.call("trace", jfr, "-o", file, "--from", "14s").err())
                .startsWith("The longest wait is at 14.5 s");
    }

    @Test
    void staysShortForAThousandRanks() throws IOException {
        for (int rank = 0; rank < 1000; rank++)
            new LogCopy(rank == 731 ? 2 : 0).as(rank, 1000).write(folder, "ring." + rank);
        String text = Cli.call("report", folder.toString()).out();
        assertThat(text)
                .contains("1. ranks 0-730,732-999 waited", "for rank 731 in MPI_Allreduce")
                .containsPattern("(?m)^ +731  ");
        assertThat(text.lines()).hasSizeLessThan(100).allMatch(line -> line.length() < 160);
        assertThat(Cli.call("report", "--html", folder.toString()).out()).hasSizeLessThan(3 << 20);
    }

    @Test
    void takesTheLatestOfTwoJobs() throws IOException {
        copy(0, 1, 2);
        Path earlier = new LogCopy(0).ofAnotherJob().write(folder, "earlier.0");
        JsonNode report = report(folder);
        assertThat(report.get("profile")).isEqualTo(report(STORED).get("profile"));
        assertThat(report.get("notes").toString()).contains("1 earlier job");
        assertThat(report(earlier).get("ranks")).hasSize(1);
    }

    @Test
    void namesWhatItCannotRead() throws IOException {
        assertRefused("holds no .jfr file and no .calls file", "report", folder.toString());
        Files.createFile(folder.resolve("ring.0.calls"));
        assertRefused("is not a log of MPI calls", "report", folder.toString());
        new LogCopy(0).set(Header.VERSION, 99).write(folder, "ring.0");
        assertRefused(
                "version 99",
                "trace",
                folder.toString(),
                "-o",
                folder.resolve("trace.json").toString());

        copy(1, 2);
        Child.Result partial = Cli.call("report", folder.toString());
        assertThat(partial.status()).isOne();
        assertThat(partial.err()).contains("ring.0.calls is a log of version 99");
        assertThat(partial.out()).contains("no log of rank 0");

        Path cut = new LogCopy(0).write(folder, "ring.0");
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), (int) Files.size(cut) - 700));
        assertThat(Cli.call("report", folder.toString()).err()).contains("ring.0.calls is damaged");
        assertRefused("one of the files to read", "report", folder.toString(), "-o", cut.toString());
        Files.createFile(folder.resolve("rank-0.jfr"));
        assertRefused("rank-0.jfr is not", "report", folder.toString());
    }

    private static void assertRefused(String message, String... command) {
        Child.Result result = Cli.call(command);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(message).doesNotContain("\tat ");
    }

    @Test
    void survivesDamagedWords() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 150; round++) {
            // A file that is mapped must not be written again.
            Path damaged = folder.resolve("round" + round);
            for (int rank = 0; rank < 3; rank++) {
                LogCopy log = new LogCopy(rank);
                if (round % 2 == 1) log.onHost(rank, time -> time, 0);
                for (int i = 0; i < 3; i++) {
                    int at = i == 0 && round % 5 == 0
                            ? random.nextInt(Header.values().length)
                            : log.words.length - 1 - random.nextInt(400);
                    log.words[at] = random.nextBoolean() ? random.nextLong() : log.words[at] ^ 1L << random.nextInt(64);
                }
                log.write(damaged, "ring." + rank);
            }
            for (Child.Result result : List.of(
                    Cli.call("report", round % 3 == 0 ? "--html" : "--top=3", damaged.toString()),
                    Cli.call("trace", damaged.toString(), "-o", "/dev/null"))) {
                assertThat(result.err()).as("round %d", round).doesNotContain("Exception", "\tat ");
                assertThat(result.status()).isBetween(0, 2);
            }
        }
    }

    @Test
    void showsNamesAsText() throws IOException {
        copy(0, 1, 2);
        for (int rank = 0; rank < 3; rank++) {
            Path file = folder.resolve("ring." + rank + ".calls");
            Files.writeString(
                    file,
                    Files.readString(file, StandardCharsets.ISO_8859_1).replace("late.c", "<b>\u001b[c"),
                    StandardCharsets.ISO_8859_1);
        }
        assertThat(Cli.call("report", folder.toString()).out()).contains("<b>").doesNotContain("\u001b");
        assertThat(Cli.call("report", "--html", folder.toString()).out())
                .contains("&#60;b&#62;")
                .doesNotContain("<b>");
    }

    @Test
    void comparesTwoRecordings() throws IOException {
        long start = new LogCopy(0).get(Header.STARTED_AT);
        for (int rank = 0; rank < 3; rank++)
            new LogCopy(rank)
                    .onHost(0, time -> start + 2 * (time - start), 0)
                    .set(Header.CLOCK_OFFSET, 0)
                    .write(folder, "ring." + rank);
        assertThat(Cli.call("diff", STORED, folder.toString()).out())
                .startsWith("The second run took 1.3 s (100%) longer. The largest change for the mean rank is +")
                .containsPattern("\\+\\S+ ms +MPI_Allreduce +late.c:120");
        JsonNode site =
                Cli.json(Cli.call("diff", "--json", STORED, folder.toString())).at("/sites/0");
        assertThat(site.at("/after/waitingNanos").asDouble()
                        / site.at("/before/waitingNanos").asDouble())
                .isCloseTo(2, within(0.001));
        assertRefused("stall.snapshot is not", "diff", STORED, "src/test/resources/formats/1/stall.snapshot");
    }
}
