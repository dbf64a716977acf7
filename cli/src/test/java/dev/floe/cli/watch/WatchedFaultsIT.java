package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.text.Shell;
import dev.floe.probes.debug.WatchedFaults;
import dev.floe.probes.model.FaultState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.os.Proc;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.LocalSource;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real jobs that crash, meet a fatal MPI error or abort under {@code floe watch}. */
class WatchedFaultsIT {
    private static final String SOURCE = "faults.c";
    private static final String END = "floe: end of fault report";

    @TempDir
    Path folder;

    private static String line(String mark) {
        return Mpi.line(SOURCE, mark);
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Takes a case for each rank. */
    private static List<String> launch(Mpi mpi, String... cases) {
        return join(mpi.launch(cases.length, mpi.compile(SOURCE)), List.of(cases));
    }

    private Watched start(String options, List<String> command) {
        return Watched.start(folder, join(options.isEmpty() ? List.of() : List.of(options.split(" ")), command));
    }

    private Child.Result run(String options, List<String> command) {
        try (Watched job = start(options, command)) {
            return job.child.finish();
        }
    }

    /** Waits until so many ranks have been reported and are frozen, and gives their faults by rank. */
    private List<FaultState> awaitFrozen(Watched job, int ranks) {
        LocalSource source = new LocalSource(folder.resolve("state"));
        Supplier<List<ProcessState>> frozen = () -> source.read(Detail.ACTIVITY, "").jobs().stream()
                .flatMap(each -> each.processes().stream())
                .filter(rank -> rank.phase() == Phase.FROZEN
                        && WatchedFaults.hasFailed(rank)
                        && !WatchedFaults.awaitsReport(rank))
                .toList();
        Await.until(() -> ranks + " frozen ranks: " + job.child.err(), () -> {
            assertThat(job.child.process().isAlive()).as(job.child.err()).isTrue();
            return job.child.err().contains("end it:") && frozen.get().size() == ranks;
        });
        return frozen.get().stream().map(rank -> rank.faults().getFirst()).toList();
    }

    private List<FaultState> faultsOf(List<String> command, int ranks) {
        try (Watched job = start("--on-error freeze", command)) {
            return awaitFrozen(job, ranks);
        }
    }

    private static void assertFault(FaultState fault, String line, String... texts) {
        assertThat(fault.frame()).as(fault.report()).isEqualTo(line);
        assertThat(fault.report()).contains("(" + line + "):").contains(texts).endsWith(END + "\n");
    }

    private String attach(String target, String... commands) {
        Needs.program("gdb");
        List<String> script = List.of(
                "sh",
                "-c",
                "printf '%s\\n' " + Shell.join(List.of(commands)) + " | "
                        + Shell.join(Child.java(Main.class, "attach", target)));
        try (Watched gdb = Watched.plain(folder, Map.of(), script)) {
            Child.Result result = gdb.child.finish();
            assertThat(result.status()).as(result.err()).isZero();
            return result.out();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSegfaultInUnpackIsReportedSavedAndHeldForGdb(Mpi mpi) throws IOException {
        try (Watched job = start("--on-error backtrace,snapshot,freeze", launch(mpi, "none", "short_output"))) {
            FaultState fault = awaitFrozen(job, 1).getFirst();
            assertFault(
                    fault,
                    line("unpacks"),
                    "floe: fault in rank 1 of job faults",
                    "Cause: SIGSEGV (SEGV_ACCERR) at address 0x",
                    "outcount=8192, datatype=MPI_INT, comm=MPI_COMM_WORLD)",
                    "The address is in outbuf",
                    "ends after 4096 bytes",
                    "|     MPI_Unpack(from,",
                    "op=MPI_SUM, comm=MPI_COMM_WORLD) at " + line("reduces") + ", 3 times");
            assertThat(job.child.err()).containsOnlyOnce(fault.report()).contains("floe: rank 1: frozen (pid ");
            assertThat(job.json("ps").findValuesAsText("phase")).containsExactly("running", "frozen");
            assertThat(job.awaitWhy(
                            "peer-frozen", "rank 1 failed: SIGSEGV", line("unpacks"), line("waits"), "'floe resume'"))
                    .doesNotContain("was SIGSEGV", "outside MPI");
            assertThat(attach("faults", "print position", "print into != 0"))
                    .contains("in unpack (", "$1 = 0", "$2 = 1");

            try (Stream<Path> files = Files.list(folder)) {
                String snapshot = files.map(Path::toString)
                        .filter(name -> name.endsWith(".snapshot"))
                        .findFirst()
                        .orElseThrow();
                assertThat(job.ask("why", snapshot).out()).contains("peer-frozen", line("unpacks"));
                assertThat(job.ask("stacks", snapshot).out())
                        .contains("unpack (" + line("unpacks"), "^ fault in rank 1", "MPI_Barrier")
                        .doesNotContain("handle_fault");
            }
            assertThat(job.ask("resume").out()).contains("resumed rank 1");
            assertThat(job.child.finish().status()).isNotZero();
            assertThat(job.ask("inspect", "faults:1", "errors").out()).contains("The address is in outbuf");
        }
    }

    @ParameterizedTest
    @EnumSource
    void withoutAFreezeTheJobEndsAsItWouldUnwatched(Mpi mpi) {
        Map<String, String> reported =
                Map.of("store", "stores", "truncation", "truncates", "abort", "aborts", "handled", "stores");
        reported.forEach((name, mark) -> {
            Path watchedErrors = folder.resolve(name + ".watched");
            Path plainErrors = folder.resolve(name + ".plain");
            Child.Result watched = run("--on-error backtrace", withErrorsIn(watchedErrors, mpi, "none", name));
            assertThat(watchedErrors).content().containsOnlyOnce(END).contains("(" + line(mark) + "):");
            try (Watched plain = Watched.plain(folder, Map.of(), withErrorsIn(plainErrors, mpi, "none", name))) {
                Child.Result expected = plain.child.finish();
                // Hydra combines the statuses of all ranks, with those that it has killed itself.
                if (mpi.isOpenMpi() || name.equals("abort"))
                    assertThat(watched.status()).as(watched.err()).isEqualTo(expected.status());
                assertThat(watched.status()).isNotZero();
                assertThat(lastWords(watchedErrors)).containsAll(lastWords(plainErrors));
            }
        });
    }

    /** Hydra may end a job before it has passed on what the ranks wrote last, so they write to a file. */
    private static List<String> withErrorsIn(Path file, Mpi mpi, String... cases) {
        return join(
                mpi.launch(cases.length, "sh", "-c", "exec \"$@\" 2>>\"$0\"", file.toString(), mpi.compile(SOURCE)),
                List.of(cases));
    }

    /** What the library and the program's handler say. Open MPI's help texts are left out, since it often drops them. */
    private static List<String> lastWords(Path errors) {
        return Pattern.compile(
                        "Signal code: .*|Failing at address: .*|Caught signal .*|Fatal error in .*|application called .*|own handler")
                .matcher(contentOf(errors.toFile()))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_5"})
    void theAddressIsTracedToItsArgument(Mpi mpi) {
        List<FaultState> faults = faultsOf(launch(mpi, "short_input", "null_position", "strided", "pending"), 4);
        assertFault(faults.get(0), line("unpacks"), "The address is in inbuf", "of 65536 (insize)");
        assertThat(faults.get(1).report())
                .contains("The address is probably in position, at byte 0.", "points to no memory");
        assertThat(faults.get(2).report())
                .contains("datatype=<MPI_Type_commit at " + line("commits") + ">", "is in outbuf", "of 32764 ");
        assertThat(faults.get(3).report()).contains("is probably in buf of MPI_Irecv at " + line("posts"));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH_5"})
    void brokenStacksAndCallbacksStillGiveTheLine(Mpi mpi) {
        List<FaultState> faults = faultsOf(launch(mpi, "overflow", "thread_overflow", "null_call", "callback"), 4);
        assertThat(faults.get(0).report())
                .contains(": stack overflow", "Source of recurse", "frames left out", "at main (");
        assertThat(faults.get(1).report()).contains(": stack overflow", "thread \"thread ", "at overflow (");
        assertFault(faults.get(2), line("calls_nothing"), "at address 0x8");
        assertFault(faults.get(3), line("stores"), "in MPI_Reduce_local", "in no argument");
    }

    @ParameterizedTest
    @EnumSource
    void fatalErrorsAreHeldOnAnyObjectAndInAnyCall(Mpi mpi) {
        try (Watched job = start("--on-error freeze", launch(mpi, "bad_rank", "unwrapped", "window", "assertion"))) {
            List<FaultState> faults = awaitFrozen(job, 4);
            assertFault(
                    faults.get(0),
                    line("sends_to_99"),
                    "a fatal error in MPI_Send",
                    "count=3, datatype=MPI_INT, dest=99, tag=7, comm=<MPI_Comm_dup at " + line("copies") + ">)");
            assertFault(faults.get(1), line("makes_bad_type"), "a fatal error in MPI");
            assertFault(faults.get(2), line("locks_99"), "a fatal error in MPI_Win_lock", "rank=99");
            assertFault(faults.get(3), line("asserts"), "Cause: SIGABRT\n");
            // A rank that fails late is reported apart, and the launcher may not have passed that on yet.
            job.child.awaitOutput(" failed: ");
            Await.until(job.child::err, () -> job.child.err().split(END, -1).length >= 4);
            assertThat(job.child.err().split(END, -1))
                    .as("three reports, and a line for the fourth")
                    .hasSize(4);
            if (mpi.isOpenMpi()) assertThat(attach("faults:0", "print which")).contains("in fail (", "\"bad_rank\"");
            assertThat(job.ask("kill").out()).contains("killed rank");
            assertThat(job.child.finish().status()).isNotZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void fortranAndPythonGetTheirOwnLines(Mpi mpi) {
        List<FaultState> fortran = faultsOf(mpi.launch(3, mpi.compile("fault.F90")), 3);
        assertFault(fortran.get(0), Mpi.line("fault.F90", "stores"), "SIGSEGV");
        assertFault(fortran.get(1), Mpi.line("fault.F90", "sends_to_99"), "datatype=MPI_INTEGER, dest=99");
        assertFault(fortran.get(2), Mpi.line("fault.F90", "aborts"), "MPI_Abort with code 3");
        // Debian's mpi4py is built for Open MPI.
        if (mpi == Mpi.MPICH_4) return;
        List<FaultState> python = faultsOf(
                mpi.launch(3, mpi.python(), Mpi.SOURCES.resolve("fault.py").toString()), 3);
        assertFault(python.get(0), Mpi.line("fault.py", "peeks"), "SIGSEGV", ", which failed");
        assertFault(python.get(1), Mpi.line("fault.py", "aborts"), "MPI_Abort with code 3");
        assertFault(python.get(2), Mpi.line("fault.py", "sends_to_99"), "dest=99, tag=7");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void ranksThatFailAlikeShareAReportAndTheFreezeEndsByItself(Mpi mpi) {
        Path errors = folder.resolve("errors");
        // The freeze outlasts the limit on hangs, which in turn must outlast a slow MPI_Init.
        Child.Result result = run(
                "--on-error freeze --freeze-timeout 5s --hang-timeout 3s",
                withErrorsIn(errors, mpi, "store", "store", "store", "store"));
        assertThat(errors)
                .content()
                .containsOnlyOnce(END)
                .contains("failed in the same way", "has reached its time limit");
        assertThat(result.err()).doesNotContain("has hung");
        assertThat(result.status()).isNotZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH_5"})
    void aScriptsJobsAreReportedEvenAfterFinalize(Mpi mpi) {
        String script = "eval \"$("
                + Shell.join(
                        Child.java(Main.class, "watch", "--on-error", "backtrace", "--print-env", mpi.compile(SOURCE)))
                + ")\"; exec " + Shell.join(launch(mpi, "none", "late"));
        try (Watched job = Watched.plain(folder, Map.of(), List.of("sh", "-c", script))) {
            assertThat(job.child.finish().err()).contains("fault in rank 1", line("stores"), "MPI_Finalize() at ");
            assertThat(job.ask("why").out()).contains("rank 1 failed: SIGSEGV");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void aProgramThatRecoversIsLeftAlone(Mpi mpi) {
        for (String kind : List.of("chained", "raised", "jumped")) {
            Child.Result result = run("--on-error backtrace", mpi.launch(1, mpi.compile("signals.c"), kind));
            assertThat(result.err()).as(kind).doesNotContain("floe:");
            assertThat(result.status()).as(kind).isZero();
            assertThat(FloeDirectory.stateFiles(folder.resolve("state")))
                    .as(kind)
                    .isEmpty();
        }
    }

    @Test
    void reportingRunsNoneOfTheProgramsHandlers() {
        Function<String, Child.Result> fail = kind ->
                run("--on-error backtrace", Mpi.OPEN_MPI_5.launch(1, Mpi.OPEN_MPI_5.compile("signals.c"), kind));
        Child.Result waited = fail.apply("waited");
        assertThat(waited.err()).contains("(" + Mpi.line("signals.c", "crashes") + "):");
        assertThat(waited.status()).isEqualTo(139);
        assertThat(fail.apply("aborted").err()).contains("Cause: SIGABRT");
        assertThat(fail.apply("jumped_and_crashed").err())
                .contains(Mpi.line("signals.c", "crashes_later"))
                .doesNotContain("in MPI_Send");
    }

    @Test
    void withoutTheOptionOnlySignalsAreReported() {
        Mpi mpi = Mpi.OPEN_MPI_5;
        Child.Result crash = run("", launch(mpi, "none", "short_output"));
        assertThat(crash.err())
                .contains(" in MPI_Unpack\n", "Source of unpack (" + line("unpacks"), "--on-error freeze' adds");
        assertThat(crash.status()).isEqualTo(139);
        assertThat(run("", launch(mpi, "none", "abort")).err())
                .doesNotContain("floe: fault")
                .contains("floe watch: The program chose to abort the job", "it called MPI_Abort at " + line("aborts"));
        assertThat(run("--on-error none", launch(mpi, "none", "store")).err()).doesNotContain("floe:", "floe watch:");
    }

    @Test
    void ucxStillFreezesTheRankAfterTheReport() {
        try (Watched job = Watched.start(
                folder,
                Map.of("UCX_HANDLE_ERRORS", "freeze"),
                join(List.of("--on-error", "backtrace"), launch(Mpi.MPICH_4, "none", "store")))) {
            Await.until("UCX freezes the rank", () -> job.child.err().contains("Process frozen"));
            assertThat(job.child.err()).containsOnlyOnce(END);
            job.awaitWhy("peer-frozen", line("stores"));
            assertThat(attach("faults", "print doubled")).contains("$1 = 42");
            assertThat(job.ask("resume").err()).contains("UCX froze rank 1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theProgramsOwnHandlersKeepWorking(Mpi mpi) {
        Child.Result result = run("--on-error freeze", launch(mpi, "survive"));
        assertThat(result.out()).containsSubsequence("own error handler", "survived");
        assertThat(result.err()).doesNotContain("floe:");
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void theSanitizersFindNothingInTheMonitor(Mpi mpi) {
        // Each rank starts its own monitor, which keeps the sanitizers out of the launcher.
        List<String> watch =
                Child.java(Main.class, "watch", "--on-error", "freeze", mpi.compile(SOURCE, Watched.SANITIZERS));
        String[] failing =
                join(watch, List.of("thread_overflow", "bad_rank", "abort")).toArray(String[]::new);
        try (Watched job = Watched.plain(folder, Watched.SANITIZED, mpi.launch(3, failing))) {
            assertThat(awaitFrozen(job, 3))
                    .extracting(FaultState::kind)
                    .containsExactly("native", "mpi-error", "mpi-abort");
            assertNoSanitizerSpoke(job);
        }
        String[] surviving = join(watch, List.of("survive")).toArray(String[]::new);
        try (Watched job = Watched.plain(folder, Watched.SANITIZED, mpi.launch(1, surviving))) {
            job.child.awaitOutput("survived");
            assertNoSanitizerSpoke(job);
        }
    }

    private static void assertNoSanitizerSpoke(Watched job) {
        assertThat(job.child.err())
                .doesNotContain("ERROR: AddressSanitizer")
                .doesNotContainPattern("floe-monitor.*runtime error");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH_4"})
    void aCoreDumpNamesItsProgramRankAndAddress(Mpi mpi) throws IOException {
        Needs.program("gdb");
        Needs.that(
                Proc.text("/proc/sys/kernel/core_pattern").orElse("").matches("core[^/]*"),
                "core dumps in the working directory");
        String script = "ulimit -c unlimited; exec "
                + Shell.join(join(Child.java(Main.class, "watch"), launch(mpi, "none", "store")));
        try (Watched job = Watched.plain(folder, Map.of(), List.of("sh", "-c", script))) {
            Matcher pid =
                    Pattern.compile("\\(pid (\\d+) ").matcher(job.child.finish().err());
            assertThat(pid.find()).isTrue();
            try (Stream<Path> files = Files.list(folder)) {
                String core = files.filter(file -> file.getFileName().toString().startsWith("core"))
                        .findFirst()
                        .orElseThrow()
                        .toString();
                JsonNode report = Cli.json(Cli.call("triage", "--json", core))
                        .get("reports")
                        .get(0);
                assertThat(Stream.of("pid", "rank", "signal", "address")
                                .map(key -> report.path(key).asText()))
                        .containsExactly(pid.group(1), "1", "SIGSEGV", "0x8");
                assertThat(attach(core, "print doubled"))
                        .contains("rank 1 (pid " + pid.group(1) + "): SIGSEGV at address 0x8", "$1 = 42");
            }
        }
    }

    @Test
    void wrongOptionsAreRefusedWithTheCure() {
        Map.of(
                        "--on-error fries",
                        "freeze",
                        "--on-error debug",
                        "'floe attach' in another terminal",
                        "--freeze-timeout 1s",
                        "Add '--on-error freeze'",
                        "--on-error freeze --freeze-timeout soon",
                        "soon")
                .forEach((options, cure) -> {
                    Child.Result result = Cli.call(("watch --print-env " + options).split(" "));
                    assertThat(result.err()).contains(cure);
                    assertThat(result.status()).isEqualTo(2);
                });
    }
}
