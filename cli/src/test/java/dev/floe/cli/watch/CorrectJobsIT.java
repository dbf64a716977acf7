package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.SiteSchema;
import dev.floe.probes.model.ProcessState;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Correct programs give the same results watched as plain, and get no false verdict at any moment. */
class CorrectJobsIT {
    @TempDir
    Path folder;

    private void assertSameWatched(List<String> command, Function<Child.Result, Object> outcome) {
        Object expected;
        try (Watched plain = Watched.plain(folder, Map.of(), command)) {
            Child.Result result = plain.child.finish();
            assertThat(result.status()).as(result.err()).isZero();
            expected = outcome.apply(result);
        }
        try (Watched job = Watched.start(folder, command)) {
            Child.Result result = job.finishWithoutFalseVerdict();
            assertThat(result.status()).as(result.err()).isZero();
            assertThat(result.err()).doesNotContain("floe");
            assertThat(outcome.apply(result)).isEqualTo(expected);
        }
    }

    private static String lineWith(String start, String text) {
        return text.lines().filter(line -> line.startsWith(start)).findFirst().orElseThrow();
    }

    @ParameterizedTest
    @EnumSource
    void everyFamilyOfCalls(Mpi mpi) {
        assertSameWatched(mpi.launch(3, mpi.compile("correct.c")), result -> lineWith("sum ", result.out()));
    }

    /** Each rank starts its own monitor, which keeps the sanitizers out of the launcher. */
    private Watched sanitized(Mpi mpi, int ranks, String source, String... arguments) {
        List<String> watch = Child.java(Main.class, "watch", mpi.compile(source, Watched.SANITIZERS));
        return Watched.plain(
                folder,
                Watched.SANITIZED,
                mpi.launch(
                        ranks,
                        Stream.concat(watch.stream(), Stream.of(arguments)).toArray(String[]::new)));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void tightLoopsAreCountedWhereverTheyDepartFromTheirLastTurn(Mpi mpi) {
        try (Watched job = sanitized(mpi, 2, "loops.c")) {
            job.child.awaitOutput("}");
            JsonNode done = Cli.json(new Child.Result(0, job.child.out(), ""));
            assertThat(job.awaitWhy(
                            "deadlock",
                            "rank 1 waits in MPI_Wait for tag 7 from rank 1",
                            "MPI_Wait for tag 7 from rank 0 on MPI_COMM_WORLD, started by MPI_Irecv at "
                                    + Mpi.line("loops.c", "receive"),
                            "at " + Mpi.line("loops.c", "wait")))
                    .doesNotContain("has not received");
            assertThat(job.json("inspect", "queues").findValuesAsText("kind")).containsExactly("posted", "posted");
            JsonNode traffic = job.json("inspect", "endpoints");
            JsonNode rank = job.json("ps");
            assertThat(List.of(sum(rank, "messagesSent"), sum(rank, "messagesReceived")))
                    .containsOnly(2 * sum(done, "messages"));
            assertThat(List.of(sum(traffic, "bytesSent"), sum(traffic, "bytesReceived")))
                    .containsOnly(2 * sum(done, "bytes"));
            assertThat(traffic.findParents("peer"))
                    .filteredOn(row -> !row.get("peer").equals(row.get("rank")))
                    .extracting(row -> sum(row, "messagesSent"))
                    .containsExactly(sum(done, "toOther"), sum(done, "toOther"));
            assertThat(job.json("inspect", "counters").findParents("name"))
                    .filteredOn(counter -> done.has(counter.get("name").asText()))
                    .hasSize(4)
                    .allSatisfy(counter -> assertThat(counter.get("value"))
                            .isEqualTo(done.get(counter.get("name").asText())));
            ProcessState first = job.processes().getFirst();
            assertThat(first.rows(SiteSchema.TABLE).stream()
                            .filter(site -> site.text(SiteSchema.CALL).startsWith("MPI_Test"))
                            .mapToLong(site -> site.number(SiteSchema.CALLS))
                            .sum())
                    .isEqualTo(sum(done, "tests"));
            assertThat(first.rows(EnvelopeSchema.TABLE).stream()
                            .mapToLong(row -> row.number(EnvelopeSchema.SENT_TAGS))
                            .sum())
                    .isEqualTo(sum(done, "tags"));
        }
    }

    @Test
    void anErrorInATightLoopLeavesTheHangUnproved() {
        try (Watched job = sanitized(Mpi.MPICH_4, 2, "loops.c", "truncate")) {
            job.awaitWhy("waiting", "not every message of ranks 0-1", "at " + Mpi.line("loops.c", "wait"));
            assertThat(job.json("inspect", "queues").findValuesAsText("kind")).containsExactly("posted", "posted");
        }
    }

    // One message that was counted on one side only would show as unexpected, or spoil the proof.
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void everyMessageIsCountedAndTheSanitizersFindNothing(Mpi mpi) {
        try (Watched job = sanitized(mpi, 3, "correct.c", "hang")) {
            job.child.awaitOutput("sum ");
            assertThat(job.awaitWhy("deadlock", "0 -> 1 -> 2 -> 0")).doesNotContain("has not received", "mismatch");
            assertThat(job.json("inspect", "queues").findValuesAsText("kind"))
                    .containsExactly("posted", "posted", "posted");
            JsonNode ranks = job.json("ps");
            assertThat(sum(ranks, "messagesSent")).isGreaterThan(6000).isEqualTo(sum(ranks, "messagesReceived"));
            assertThat(Child.run(
                                    Map.of(),
                                    List.of(
                                            "sh",
                                            "-c",
                                            "nm -D $(grep -om1 '/.*libfloe-monitor.so' /proc/"
                                                    + ranks.get(0).get("pid") + "/maps)"))
                            .out())
                    .contains("__asan_report", "__ubsan_handle");
        }
    }

    private static long sum(JsonNode ranks, String key) {
        return ranks.findValues(key).stream().mapToLong(JsonNode::asLong).sum();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_5"})
    void mpi4py(Mpi mpi) {
        assertSameWatched(
                mpi.launch(2, mpi.python(), Mpi.SOURCES.resolve("hang.py").toString(), "finish"),
                result -> lineWith("total ", result.out()));
    }

    @Test
    void hpcc() throws IOException {
        Files.writeString(folder.resolve("hpccinf.txt"), HpccInput.forTwoRanks(300));
        assertSameWatched(Mpi.OPEN_MPI_4.launch(2, Needs.program("hpcc").toString()), _ -> {
            List<String> checks = take("hpccoutf.txt").stream()
                    .filter(line -> line.matches(
                            "(Success|HPL_RnormI|HPL_Xnorm1|PTRANS_residual|MPIRandomAccess_Errors|MPIFFT_maxErr)=.*"))
                    .toList();
            assertThat(checks).hasSize(6).contains("Success=1");
            return checks;
        });
    }

    @Test
    void netpipe() {
        List<String> command =
                Mpi.MPICH_4.launch(2, Needs.program("NPmpich2").toString(), "-i", "-a", "-u", "100000", "-n", "20");
        assertSameWatched(command, result -> {
            long passed = (result.out() + result.err())
                    .lines()
                    .filter(line -> line.contains("Integrity check passed"))
                    .count();
            assertThat(passed).isGreaterThan(20);
            return passed;
        });
    }

    private List<String> take(String name) {
        try {
            List<String> lines = Files.readAllLines(folder.resolve(name));
            Files.delete(folder.resolve(name));
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
