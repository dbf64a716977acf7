package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Records jobs in which it is known who is late, and reads their reports. */
class ProfileIT {
    // A rank is late by at least 400 ms. A stall of the machine can shorten that wait or add another, so each bound
    // leaves it 300 ms.
    private static final long EXPECTED_NANOS = 100_000_000;
    private static final long UNEXPECTED_NANOS = 300_000_000;

    @TempDir
    Path folder;

    private JsonNode record(List<String> launch, String... options) {
        String logs = folder.resolve("logs").toString();
        try (Watched job = Watched.start(
                folder,
                Stream.of(List.of("--record", logs), List.of(options), launch)
                        .flatMap(List::stream)
                        .toList())) {
            Child.Result result = job.child.finish();
            assertThat(result.status() == 0).as("%s", result).isEqualTo(!launch.contains("crash"));
        }
        Child.Result report = Cli.call("report", "--json", logs);
        assertThat(report.status()).as(report.err()).isZero();
        return Cli.json(report);
    }

    private static String line(String mark) {
        return Mpi.line("late.c", mark);
    }

    /** The waits at one line that are longer than a bound, as {@code late-sender [0] for [1]}. */
    private static List<String> waits(JsonNode report, String location, long bound) {
        List<String> waits = new ArrayList<>();
        for (JsonNode wait : report.at("/profile/waits")) {
            if (wait.get("location").asText().equals(location)
                    && wait.get("nanos").asLong() > bound) {
                waits.add((wait.get("likely").asBoolean() ? "likely " : "")
                        + wait.get("cause").asText() + " " + wait.get("ranks") + " for " + wait.get("lateRanks"));
            }
        }
        return waits;
    }

    private static String first(JsonNode report) {
        return report.at("/profile/findings/0/text").asText();
    }

    @ParameterizedTest
    @EnumSource
    void namesTheLateRankOfEveryKindOfWait(Mpi mpi) {
        JsonNode report = record(mpi.launch(3, mpi.compile("late.c")));
        assertThat(first(report))
                .matches("ranks 0-1 waited \\d+% of the run for rank 2 in MPI_Allreduce at " + line("allreduce"));
        for (String expected : List.of(
                "recv: late-sender [0] for [1]",
                "ssend: late-receiver [0] for [2]",
                "large: late-receiver [1] for [2]",
                "probe: late-sender [0] for [2]",
                "wildcard: late-sender [1] for [2]",
                "waitall: late-sender [0] for [2]",
                "persistent: late-sender [1] for [0]",
                "stalled: likely no-progress [1] for [0]",
                "bcast: late-member [1,2] for [0]",
                "iallreduce: late-member [0,2] for [1]",
                "scan: late-member [2] for [1]",
                "neighbours: late-member [1] for [0]",
                "gatherv: late-member [1] for [2]",
                "finalize: late-member [1,2] for [0]")) {
            String[] parts = expected.split(": ", 2);
            assertThat(waits(report, line(parts[0]), EXPECTED_NANOS))
                    .as(parts[0])
                    .contains(parts[1]);
        }
        for (String blameless : List.of("send", "take", "eager", "overlap", "answer", "reduce"))
            assertThat(waits(report, line(blameless), UNEXPECTED_NANOS))
                    .as(blameless)
                    .allMatch(wait -> wait.startsWith("likely late-member"));
        // How much of a loop's time is inside its polls depends on who else has the CPU.
        for (String loop : List.of("test", "iprobe")) {
            assertThat(report.at("/profile/waits"))
                    .anyMatch(wait -> wait.get("location").asText().equals(line(loop))
                            && wait.get("lateRanks").toString().equals("[0]"));
        }
        assertThat(report.get("traffic").toString())
                .contains("{\"from\":1,\"to\":0,\"messages\":3,\"bytes\":" + (12 + 4 + (512 << 10)) + "}")
                .contains("{\"from\":1,\"to\":2,\"messages\":1,\"bytes\":" + (4 << 20) + "}");
    }

    @Test
    void followsADelayAlongARowOfNeighbours() {
        Mpi mpi = Mpi.OPEN_MPI_5;
        JsonNode report = record(mpi.launch(4, mpi.compile("late.c"), "halo", "20", "50000"));
        assertThat(first(report))
                .startsWith("ranks 0-2 waited")
                .contains("for rank 3")
                .endsWith(line("halo"));
        assertThat(report.at("/profile/findings/0/details").toString())
                .contains("ranks 1-2 only passed the delay on")
                .contains(
                        "what rank 3 did between MPI_Waitall at " + line("halo") + " and MPI_Irecv at " + line("post"));
    }

    @Test
    void doesNotBlameIdleClientsForASlowServer() {
        Mpi mpi = Mpi.OPEN_MPI_5;
        JsonNode report = record(mpi.launch(3, mpi.compile("late.c"), "server"));
        assertThat(report.at("/profile/findings"))
                .filteredOn(finding -> finding.get("location").asText().equals(line("reply")))
                .first()
                .satisfies(finding -> assertThat(finding.get("blamedRanks")).hasToString("[0]"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void givesFortransLines(Mpi mpi) {
        assertThat(first(record(mpi.launch(2, mpi.compile("solver.F90")))))
                .matches("rank 0 waited \\d+% of the run for rank 1 in MPI_Allreduce at "
                        + Mpi.line("solver.F90", "allreduce"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_5"})
    void givesPythonsLines(Mpi mpi) {
        JsonNode report = record(
                mpi.launch(2, mpi.python(), Mpi.SOURCES.resolve("late.py").toString()));
        assertThat(first(report))
                .matches("rank 0 waited \\d+% of the run for rank 1 in MPI_\\w+ at " + Mpi.line("late.py", "recv"));
        assertThat(report.at("/profile/findings/0/details/0").asText()).contains(Mpi.line("late.py", "send"));
    }

    @Test
    void countsThreadsThatWaitTogetherOnce() {
        Mpi mpi = Mpi.OPEN_MPI_5;
        JsonNode report = record(mpi.launch(2, mpi.compile("late.c"), "threads"));
        assertThat(waits(report, line("listen"), EXPECTED_NANOS)).containsExactly("late-sender [0] for [1]");
        JsonNode rank = report.at("/profile/ranks/0");
        assertThat(rank.get("waitingNanos").asLong())
                .isBetween(EXPECTED_NANOS, rank.get("nanos").asLong());
        assertThat(report.at("/profile/sites/0/share").asDouble()).isLessThan(0.5);
        assertThat(report.get("notes").toString()).contains("Several threads of rank 0");
    }

    @Test
    void reportsWhatACrashedJobHadDone() {
        Mpi mpi = Mpi.OPEN_MPI_5;
        JsonNode report = record(mpi.launch(3, mpi.compile("late.c"), "crash"));
        assertThat(waits(report, line("recv"), EXPECTED_NANOS)).containsExactly("late-sender [0] for [1]");
        assertThat(waits(report, line("never"), EXPECTED_NANOS)).isEmpty();
        assertThat(report.get("notes").toString())
                .contains(
                        "rank 1 after MPI_Barrier at " + line("step"), "ranks 0,2 inside MPI_Recv at " + line("never"));
        Path trace = folder.resolve("trace.json");
        assertThat(Cli.call("trace", folder.resolve("logs").toString(), "-o", trace.toString())
                        .status())
                .isZero();
        assertThat(trace).content().contains("MPI_Recv (unfinished)");
    }

    @Test
    void saysWhereALogReachedItsLimit() {
        Mpi mpi = Mpi.OPEN_MPI_5;
        JsonNode report = record(mpi.launch(2, mpi.compile("late.c"), "ring", "400", "0"), "--log-limit", "64KiB");
        assertThat(report.get("notes").toString()).contains("limit of 64 KiB");
        assertThat(report.at("/profile/ranks").findValuesAsText("ending")).containsExactly("cut", "cut");
        assertThat(report.at("/traffic/0/messages").asInt()).isBetween(50, 399);
    }
}
