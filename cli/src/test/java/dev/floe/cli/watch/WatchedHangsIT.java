package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.schema.WaitSchema.Mode;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Wait;
import dev.floe.testing.Await;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code floe why} says of real MPI jobs that hang, or only seem to. */
class WatchedHangsIT {
    @TempDir
    Path folder;

    /** The texts are those that the answer must hold. A word in braces stands for the line that it marks. */
    record Hang(String way, int ranks, String verdict, List<String> texts) {
        Hang(String way, int ranks, String verdict, String... texts) {
            this(way, ranks, verdict, List.of(texts));
        }

        @Override
        public String toString() {
            return way;
        }
    }

    private static final List<Hang> HANGS = List.of(
            new Hang(
                    "cycle",
                    3,
                    "deadlock",
                    "0 -> 1 -> 2 -> 0",
                    "rank 2 waits in MPI_Recv for tag 7 from rank 0 on MPI_COMM_WORLD",
                    "{cycle}"),
            new Hang(
                    "large_sends",
                    2,
                    "deadlock",
                    "MPI_Send for rank 1 to receive tag 3 (4 MiB)",
                    "{large_sends}",
                    "MPI_Sendrecv"),
            new Hang(
                    "wrong_tag",
                    2,
                    "deadlock",
                    "rank 0 has gone on to MPI_Finalize",
                    "{finalize}",
                    "near-miss: rank 1 waits for tag 42 from rank 0 (MPI_Recv at {wants_42}); a message with tag 41 from rank 0 (MPI_Send at {sends_41})",
                    "rank 1 has not received 1 message with tag 41"),
            new Hang(
                    "wrong_source",
                    3,
                    "deadlock",
                    "near-miss: rank 1 waits for tag 5 from rank 2",
                    "a message with tag 5 from rank 0"),
            new Hang(
                    "wrong_communicator",
                    2,
                    "deadlock",
                    "near-miss: rank 1 waits for tag 5 from rank 0 on MPI_COMM_WORLD",
                    "sent on communicator 'halo'"),
            new Hang(
                    "other_collective",
                    2,
                    "deadlock",
                    "rank 0 called MPI_Barrier at {barrier}; rank 1 called MPI_Allreduce at {allreduce}"),
            new Hang("other_root", 2, "deadlock", "root-mismatch", "rank 0 called MPI_Bcast with root 1"),
            new Hang(
                    "skipped_collective",
                    4,
                    "deadlock",
                    "rank 3 has not come to MPI_Allreduce",
                    "ranks 3,1 from MPI_Comm_split at {split}"),
            new Hang(
                    "waitall",
                    2,
                    "deadlock",
                    "tag 9 from rank 1 on MPI_COMM_WORLD, started by MPI_Irecv at {second_receive}, for",
                    "{waitall}"),
            new Hang(
                    "repeats",
                    2,
                    "deadlock",
                    "started by MPI_Irecv at {other_place}",
                    "a message with tag 3 from rank 0 (MPI_Isend at {repeated_send})",
                    "rank 1 has not received 1 message with tag 3"),
            new Hang(
                    "many_tags",
                    2,
                    "deadlock",
                    "MPI_Waitall for tag 50 from rank 0",
                    "not received 1 message with tag 1010"),
            new Hang(
                    "persistent",
                    2,
                    "deadlock",
                    "MPI_Waitany for rank 1 to receive tag 2",
                    "started by MPI_Start at {restart}"),
            new Hang(
                    "probes", 2, "deadlock", "MPI_Probe for any tag from rank 1", "MPI_Mprobe for tag 4 from any rank"),
            new Hang(
                    "intercommunicator",
                    3,
                    "deadlock",
                    "deadlock: ranks 0,2 wait",
                    "tag 6 from rank 2 on the intercommunicator"),
            new Hang("nonblocking_collective", 2, "deadlock", "started by MPI_Ibarrier at {ibarrier}", "0 -> 1 -> 0"),
            new Hang("fence", 2, "deadlock", "MPI_Win_fence", "{fence}", "the window of ranks 0-1"),
            new Hang("file", 2, "deadlock", "MPI_File_set_size", "{set_size}", "file 'result.dat'"),
            new Hang("threads_all_wait", 2, "deadlock", "{cycle}"),
            new Hang("threads_one_free", 2, "waiting", "possible-deadlock", "unless another of the program's threads"),
            new Hang(
                    "polls",
                    2,
                    "waiting",
                    "possible-deadlock",
                    "polls in MPI_Test for tag 8",
                    "{test}",
                    "polls in MPI_Iprobe for tag 8",
                    "{iprobe}"),
            new Hang("many_probes", 3, "waiting", "possible-deadlock", "polls in MPI_Iprobe"),
            new Hang(
                    "slow_rank",
                    3,
                    "waiting",
                    "rank 2 is awaited",
                    "rank 2 has been outside MPI since MPI_Barrier at {last_call}",
                    "rank 1 waits in MPI_Recv"),
            new Hang("slow_collective", 2, "waiting", "rank 1 has not come to MPI_Barrier"),
            new Hang("unknown_request", 2, "waiting", "and for what is not recorded", "rank 1 waits in MPI_Recv"));

    static Stream<Arguments> hangs() {
        return Stream.of(Mpi.OPEN_MPI_5, Mpi.MPICH_5)
                .flatMap(mpi -> HANGS.stream().map(hang -> Arguments.of(mpi, hang)));
    }

    @ParameterizedTest(name = "{1} on {0}")
    @MethodSource("hangs")
    void aProgramInCIsDiagnosed(Mpi mpi, Hang hang) {
        String[] texts = hang.texts.stream()
                .map(text -> Pattern.compile("\\{(\\w+)}")
                        .matcher(text)
                        .replaceAll(mark -> Mpi.line("hangs.c", mark.group(1))))
                .toArray(String[]::new);
        try (Watched job = Watched.start(folder, mpi.launch(hang.ranks, mpi.compile("hangs.c"), hang.way))) {
            job.awaitWhy(hang.verdict, texts);
            if (hang.verdict.equals("deadlock")) return;
            // No amount of patience may turn it into a deadlock.
            Await.until(
                    "the waits are old",
                    () -> job.awaitWhy("waiting").matches("(?s).*, for ([3-9]|\\d\\d)(\\.\\d)? s.*"));
        }
    }

    @ParameterizedTest
    @EnumSource(Mpi.class)
    void aTightLoopOfPollsIsInEveryReading(Mpi mpi) {
        try (Watched job = Watched.start(folder, mpi.launch(2, mpi.compile("hangs.c"), "tight_polls"))) {
            job.awaitWhy("waiting", "possible-deadlock", "polls in MPI_Test", "polls in MPI_Iprobe");
            for (int reading = 0; reading < 40; reading++) {
                assertThat(job.processes())
                        .flatExtracting(ProcessState::calls)
                        .extracting(Wait::mode)
                        .containsExactly(Mode.POLLING, Mode.POLLING);
            }
        }
    }

    // The modules of conda-forge's MPICH are for a later gfortran than Debian's.
    static Stream<Arguments> fortranBindings() {
        return Stream.of(Mpi.values())
                .flatMap(mpi -> IntStream.rangeClosed(1, mpi == Mpi.MPICH_5 ? 1 : 3)
                        .mapToObj(binding -> Arguments.of(mpi, binding)));
    }

    @ParameterizedTest(name = "binding {1} on {0}")
    @MethodSource("fortranBindings")
    void fortranIsToldItsOwnLines(Mpi mpi, int binding) {
        String program =
                mpi.compile("hang.F90", "-DBINDING=" + binding, "-fallow-argument-mismatch", "-ffree-line-length-none");
        try (Watched job = Watched.start(folder, mpi.launch(2, program))) {
            job.awaitWhy(
                    "deadlock",
                    "MPI_Wait for tag 12 from rank 1 on MPI_COMM_WORLD, started by MPI_Irecv at "
                            + Mpi.line("hang.F90", "irecv"),
                    "at " + Mpi.line("hang.F90", "wait") + "\n");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5", "MPICH_5"})
    void pythonIsStuckForSureUnlessItHasThreadsOfItsOwn(Mpi mpi) {
        String script = Mpi.SOURCES.resolve("hang.py").toString();
        String line = "at " + Mpi.line("hang.py", "recv");
        try (Watched job = Watched.start(folder, mpi.launch(2, mpi.python(), script))) {
            assertThat(job.awaitWhy("deadlock", "tag 13 from rank 1 on MPI_COMM_WORLD", line))
                    .startsWith("hang (2 ranks)");
        }
        try (Watched job = Watched.start(
                folder,
                Map.of("FLOE_DIR", folder.resolve("second").toString()),
                mpi.launch(2, mpi.python(), script, "thread"))) {
            job.awaitWhy("waiting", "possible-deadlock", line);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH_4"})
    void idleOpenMpThreadsDoNotHideADeadlockInCpp(Mpi mpi) {
        try (Watched job = Watched.start(folder, mpi.launch(2, mpi.compile("hang.cpp", "-O2", "-fopenmp")))) {
            job.awaitWhy("deadlock", "tag 14 from rank 1", Mpi.line("hang.cpp", "recv"));
        }
    }
}
