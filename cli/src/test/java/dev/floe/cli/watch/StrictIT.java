package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.cli.Main;
import dev.floe.probes.calls.CallLog;
import dev.floe.probes.calls.LoggedJob;
import dev.floe.probes.os.Proc;
import dev.floe.probes.strict.StrictCheck;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code floe watch --strict} on real jobs. The programs' remarks say what must be found, and nothing else may be. */
class StrictIT {
    private static final Pattern REMARK = Pattern.compile("(?<=\\S) +(?://|!|#) ([a-z-]+ [a-z]+)(?= //|$)");

    @TempDir
    Path folder;

    private record Outcome(Child.Result result, JsonNode json) {
        List<JsonNode> findings() {
            return json.get("findings").valueStream().toList();
        }
    }

    private Watched start(List<String> command, String... options) {
        return Watched.start(
                folder,
                Stream.of(List.of("--strict", "--findings", "found.json"), List.of(options), command)
                        .flatMap(List::stream)
                        .toList());
    }

    private Outcome finish(Watched job) throws IOException {
        Child.Result result = job.child.finish();
        return new Outcome(
                result, new ObjectMapper().readTree(folder.resolve("found.json").toFile()));
    }

    private Outcome run(List<String> command, String... options) throws IOException {
        try (Watched job = start(command, options)) {
            return finish(job);
        }
    }

    /** Gives the lines of each remark, such as {@code truncation plain}. */
    private static Map<String, List<String>> remarks(String source) throws IOException {
        Map<String, List<String>> remarks = new LinkedHashMap<>();
        List<String> lines = Files.readAllLines(Mpi.SOURCES.resolve(source));
        for (int i = 0; i < lines.size(); i++) {
            Matcher remark = REMARK.matcher(lines.get(i));
            while (remark.find())
                remarks.computeIfAbsent(remark.group(1), _ -> new ArrayList<>()).add(source + ":" + (i + 1));
        }
        return remarks;
    }

    private static void assertFinds(Outcome outcome, String source, Predicate<String> wanted) throws IOException {
        Map<String, List<String>> remarks = remarks(source);
        List<String> found = new ArrayList<>();
        for (JsonNode finding : outcome.findings()) {
            List<String> sites =
                    finding.get("sites").valueStream().map(JsonNode::asText).toList();
            found.add(remarks.entrySet().stream()
                    .filter(remark ->
                            remark.getKey().startsWith(finding.get("rule").asText())
                                    && sites.containsAll(remark.getValue()))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(finding.toString()));
            assertThat(outcome.result.err())
                    .contains(finding.get("summary").asText())
                    .contains(sites);
        }
        assertThat(found)
                .as(outcome.result.err())
                .containsExactlyInAnyOrderElementsOf(
                        remarks.keySet().stream().filter(wanted).toList());
        assertThat(outcome.result.status()).isEqualTo(1);
    }

    private static void assertClean(Outcome outcome) {
        assertThat(outcome.findings()).as(outcome.result.err()).isEmpty();
        assertThat(outcome.result.status()).as(outcome.result.err()).isZero();
        assertThat(outcome.result.err()).contains("--strict found nothing wrong in ");
        assertThat(outcome.json.get("complete").asBoolean()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void whatIsLegalGetsNoFinding(Mpi mpi) throws IOException {
        String program = mpi.compile("legal.c");
        boolean withThreads = mpi == Mpi.OPEN_MPI_4 || mpi == Mpi.MPICH_5;
        assertClean(run(withThreads ? mpi.launch(3, program, "threads") : mpi.launch(3, program)));
        assertThat(Mpi.BUILT.resolve("floe/calls")).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_5"})
    void eachMistakeIsReportedOnceWithItsLines(Mpi mpi) throws IOException {
        Outcome outcome = run(mpi.launch(3, mpi.compile("mistakes.c")));
        assertFinds(outcome, "mistakes.c", _ -> true);
        assertThat(outcome.result.err())
                .contains(
                        "error: type-mismatch: element 201: MPI_INT is received as MPI_FLOAT, with tag 3 on MPI_COMM_WORLD",
                        "error: truncation: a message of 20 bytes is truncated by a receive of 16",
                        "10 times, in ranks 0-2",
                        "warning: invalid-argument: the destination is 3, and MPI_COMM_WORLD has 3 ranks",
                        "error: invalid-argument: the type from MPI_Type_contiguous",
                        "warning: leaked-communicator:");
    }

    @ParameterizedTest
    @CsvSource({
        "OPEN_MPI_5, aborts",
        "MPICH_5, aborts",
        "OPEN_MPI_5, crashes",
        "MPICH_5, crashes",
        "OPEN_MPI_5, sends",
        "MPICH_5, forms"
    })
    void aJobThatAbortsCrashesOrHangsIsStillChecked(Mpi mpi, String kind) throws IOException {
        Outcome outcome =
                run(mpi.launch(kind.equals("aborts") ? 3 : 2, mpi.compile("fatal.c"), kind), "--hang-timeout", "2s");
        assertFinds(outcome, "fatal.c", remark -> remark.endsWith(" " + kind));
    }

    @Test
    void aHangIsExplainedWhileItLasts() throws IOException {
        // Open MPI 5's launcher sometimes hangs when it is told to end while a rank is in MPI_Finalize.
        try (Watched job = start(Mpi.MPICH_5.launch(2, Mpi.MPICH_5.compile("fatal.c"), "tags"))) {
            Await.until("the finding is printed", () -> job.child.err().contains("nothing has received"));
            Await.until(
                    "it is in the file",
                    () -> Proc.text(folder.resolve("found.json").toString())
                            .orElse("")
                            .contains("nothing has received"));
            job.child.process().toHandle().destroy();
            Outcome outcome = finish(job);
            assertFinds(outcome, "fatal.c", remark -> remark.endsWith(" tags"));
            assertThat(outcome.result.err()).containsOnlyOnce("error: deadlock");
        }
    }

    @Test
    void aRankMayStillSendFromACallbackOfFinalize() throws IOException {
        Outcome outcome = run(Mpi.MPICH_5.launch(2, Mpi.MPICH_5.compile("fatal.c"), "callback"));
        assertClean(outcome);
        assertThat(outcome.result.err()).doesNotContain("error:");
    }

    @Test
    void anExitIsAMistakeAndAnAbortIsNot() throws IOException {
        String program = Mpi.MPICH_5.compile("fatal.c");
        assertThat(run(Mpi.MPICH_5.launch(2, program, "exits")).json.findValuesAsText("rule"))
                .containsExactly("missing-finalize");
        Outcome aborted = run(Mpi.MPICH_5.launch(2, program, "quits"));
        assertThat(aborted.findings()).isEmpty();
        assertThat(aborted.result.status()).isNotIn(0, 1);
    }

    @Test
    void aFullLogSaysSoAndGivesNoFindingFromWhatIsMissing() throws IOException {
        Outcome outcome = run(
                Mpi.OPEN_MPI_5.launch(2, Mpi.OPEN_MPI_5.compile("fatal.c"), "long"),
                "--log-limit",
                "64k",
                "--record",
                "kept");
        assertFinds(outcome, "fatal.c", remark -> remark.endsWith(" long"));
        assertThat(outcome.result.err()).contains("The log of ranks 0-1 has reached its limit of 64");
        assertThat(outcome.json.get("complete").asBoolean()).isFalse();
        assertThat(LoggedJob.files(folder.resolve("kept"), ""))
                .hasSize(2)
                .allSatisfy(file -> assertThat(file).hasSize(64 << 10));
    }

    @ParameterizedTest
    @CsvSource({"OPEN_MPI_4, -DF08", "OPEN_MPI_4, -DHEADER", "MPICH_4, -DF08", "MPICH_4, -DMODULE"})
    void fortran(Mpi mpi, String binding) throws IOException {
        assertFinds(
                run(mpi.launch(
                        2, mpi.compile("strict.F90", binding, "-ffree-line-length-none", "-fallow-argument-mismatch"))),
                "strict.F90",
                _ -> true);
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_5"})
    void mpi4py(Mpi mpi) throws IOException {
        assertFinds(
                run(mpi.launch(2, mpi.python(), Mpi.SOURCES.resolve("strict.py").toString())), "strict.py", _ -> true);
    }

    // In bench_lat_bw, a rank sends a token and then joins a broadcast, after which the other receives the token.
    @Test
    void hpccNeedsOneSendToBeBuffered() throws IOException {
        Files.writeString(folder.resolve("hpccinf.txt"), HpccInput.forTwoRanks(300));
        Outcome outcome = run(Mpi.OPEN_MPI_4.launch(2, Needs.program("hpcc").toString()));
        assertThat(outcome.json.findValuesAsText("rule")).containsExactly("needs-buffering");
        assertThat(outcome.result.err()).contains("waits in MPI_Send", "tag 102", "waits in MPI_Bcast");
    }

    // Unless it is told to avoid the cache, NetPIPE has one buffer, and with -a it posts the receive before it sends.
    @Test
    void netpipeOverlapsOnlyWhenItReceivesEarly() throws IOException {
        String program = Needs.program("NPmpich2").toString();
        assertClean(run(Mpi.MPICH_4.launch(2, program, "-u", "100000", "-n", "20")));
        Outcome early = run(Mpi.MPICH_4.launch(2, program, "-a", "-u", "1000", "-n", "20"));
        assertThat(early.json.findValuesAsText("rule")).containsOnly("buffer-overlap");
    }

    // Each rank starts its own monitor, which keeps the sanitizers out of the launcher. So the test does the checking.
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void theSanitizersFindNothingInTheLog(Mpi mpi) {
        Map<String, String> checked = new HashMap<>(Watched.SANITIZED);
        checked.putAll(Map.of(
                "FLOE_WATCH_LOG", folder.toString(),
                "FLOE_WATCH_LOG_LIMIT", "10000000",
                "FLOE_WATCH_STRICT", "1"));
        List<String> command = mpi.launch(
                3,
                Child.java(Main.class, "watch", mpi.compile("legal.c", Watched.SANITIZERS))
                        .toArray(String[]::new));
        try (Watched job = Watched.plain(folder, checked, command)) {
            Child.Result result = job.child.finish();
            assertThat(result.status()).as(result.err()).isZero();
        }
        StrictCheck.Result result = StrictCheck.of(LoggedJob.of(
                        LoggedJob.files(folder, "").stream().map(CallLog::open).toList())
                .getFirst());
        assertThat(result.mistakes()).isEmpty();
        assertThat(result.gaps()).isEmpty();
        assertThat(result.calls()).isGreaterThan(700);
    }

    @Test
    void whatCannotBeCheckedIsSaid() throws IOException {
        Outcome nothing = run(List.of("true"), "--mpicc", Mpi.OPEN_MPI_5.tool("mpicc"));
        assertThat(nothing.result.err()).contains("nothing was checked");
        assertThat(nothing.json.get("complete").asBoolean()).isFalse();
        Map.of(
                        List.of("--strict", "--print-env"), "needs a job to run",
                        List.of("--findings", "no/such.json", "true"), "a folder that you can write",
                        List.of("--record", "found.json", "true"), "a file is in the way",
                        List.of("--strict", "--log-limit", "1", "true"), "from 64KiB")
                .forEach((arguments, message) -> {
                    try (Watched job = Watched.start(folder, arguments)) {
                        Child.Result result = job.child.finish();
                        assertThat(result.err()).contains(message).doesNotContain("Exception");
                        assertThat(result.status()).isEqualTo(2);
                    }
                });
    }
}
