package dev.floe.probes.debug;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StackTreeTest {
    private static final String MAIN = "App.main(App.java:3)";
    private static final String STEP = "App.step(App.java:9)";

    @Test
    void ranksInOneCallMergeWhereverItsPollingIs() {
        List<RankStacks> ranks = List.of(
                rank(0, "", "dev.floe.engine.Idle.spin(Idle.java:1)", "dev.floe.engine.Job.barrier(Job.java:5)", MAIN),
                rank(1, "", "dev.floe.engine.Job.barrier(Job.java:6)", MAIN),
                rank(2, "main", STEP, MAIN));

        StackTree tree = StackTree.merge(ranks, false).getFirst();

        assertThat(tree.frames()).containsExactly(MAIN);
        assertThat(tree.branches())
                .containsExactly(
                        new StackTree(
                                "main", List.of(0, 1), List.of(), List.of("dev.floe.engine.Job.barrier"), List.of()),
                        new StackTree("main", List.of(2), List.of(2), List.of(STEP), List.of()));
        assertThat(StackTree.merge(ranks, true).getFirst().branches()).hasSize(3);
    }

    @Test
    void theJdksFramesThatStartAThreadAppearOnlyOnRequest() {
        String pool = "java.util.concurrent.ThreadPoolExecutor.runWorker(ThreadPoolExecutor.java:1090)";
        List<RankStacks> ranks = List.of(rank(0, "", STEP, pool, "java.lang.Thread.run(Thread.java:1474)"));

        assertThat(StackTree.merge(ranks, false).getFirst().frames()).containsExactly(STEP);
        assertThat(StackTree.merge(ranks, true).getFirst().frames()).hasSize(3);
    }

    @Test
    void nativeRanksMergeAtTheirMpiCall() {
        List<RankStacks> ranks = List.of(
                rank(0, "", "sched_yield", "opal_progress", "PMPI_Barrier", "main (app.c:7)"),
                rank(1, "", "?? [libmpi.so.40+0x1234]", "PMPI_Barrier", "main (app.c:7)"));

        assertThat(StackTree.merge(ranks, false).getFirst().frames()).containsExactly("main (app.c:7)", "MPI_Barrier");
    }

    @Test
    void theMonitorAndTheBindingsAreTrimmedButNotTheUsersOwnMpiPrefix() {
        List<RankStacks> ranks = List.of(
                rank(
                        0,
                        "",
                        "PMPI_Recv [libmpi.so.40]",
                        "MPI_Recv (calls.c:9) [libfloe-monitor.so]",
                        "pmpi_recv__ [libmpi_mpifh.so.40]",
                        "mpi_halo (app.f90:7)"),
                rank(
                        1,
                        "",
                        "?? [libmpich.so.12+0x12]",
                        "?? [libmpichfort.so.12+0x34]",
                        "mpi_recv_f08ts_ [libmpichfort.so.12]",
                        "mpi_halo (app.f90:7)"));

        assertThat(StackTree.merge(ranks, false).getFirst().frames())
                .containsExactly("mpi_halo (app.f90:7)", "MPI_Recv");
    }

    @Test
    void threadsWithoutTheUsersCodeAppearOnlyOnRequest() {
        ThreadStack clock = new ThreadStack("floe-clock", List.of("dev.floe.engine.os.Clock.tick(Clock.java:1)"));
        List<RankStacks> ranks = List.of(new RankStacks(0, 1, "running", "", "", List.of(clock)));

        assertThat(StackTree.merge(ranks, false)).isEmpty();
        assertThat(StackTree.merge(ranks, true)).hasSize(1);
    }

    private static RankStacks rank(int rank, String faulting, String... frames) {
        return new RankStacks(rank, rank, "running", faulting, "", List.of(new ThreadStack("main", List.of(frames))));
    }
}
