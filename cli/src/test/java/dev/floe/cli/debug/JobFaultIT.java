package dev.floe.cli.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobFaultIT {
    private Scene scene;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        scene = new Scene(folder);
    }

    @Test
    void peersWaitForARankThatIsFrozenAtAFailedRequest() {
        try (Child job =
                scene.run("-n 3 --on-error freeze --mca fault_on_request truncated", FailingJob.class, "truncated")) {
            job.awaitOutput(Scene.FROZEN);
            job.awaitOutput("waiting for frozen rank 1");
            job.awaitOutput("rank 1 is frozen; still waiting for");
            Await.until(
                    "why blames the frozen rank",
                    () -> scene.tool("why", "--json").out().contains("peer-frozen"));
            assertThat(scene.phases()).containsExactly("running", "frozen", "running");
            Await.until(
                    "the peers' stacks merge",
                    () -> scene.tool("stacks")
                            .out()
                            .matches(
                                    "(?s).*ranks 0,2\n[^\n]*FailingJob.main[^\n]*\n[^\n]*\\.barrier\n.*receiveInto.*fault in rank 1.*"));

            long peer = Cli.json(scene.tool("ps", "--json")).at("/2/pid").asLong();
            Child.signal(peer, "STOP");
            Await.until("rank 2 is stopped", () -> scene.phases().contains("stopped"));
            assertThat(scene.tool("stacks", "FailingJob:2").out())
                    .containsSubsequence("FailingJob.main(", ".barrier", "rank 2: stopped\n");
            Child.signal(peer, "CONT");

            assertThat(scene.attach("print room\n").out()).contains("room = 4");

            scene.tool("resume", "FailingJob");
            Child.Result result = job.finish();
            assertThat(result.out()).contains("caught TRUNCATED", "rank 0 is done", "rank 1 is done");
            assertThat(result.status()).isZero();
        }
    }

    @Test
    void anExceptionThatClosesTheJobKeepsItsEvidenceAndFreezesOnlyTheCulprit() {
        try (Child job = scene.run("-n 2 --on-error freeze", FailingJob.class, "throw")) {
            job.awaitOutput(Scene.FROZEN);
            job.awaitOutput("rank 1 is frozen; still waiting");
            assertThat(scene.phases()).containsExactly("running", "frozen");
            assertThat(scene.tool("inspect", "FailingJob:1", "errors").out())
                    .containsSubsequence("fault in rank 1 of job FailingJob", "bad data", "Last operations:", "tag 7");

            scene.tool("resume");
            Child.Result result = job.finish();
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).containsOnlyOnce("floe: fault in").contains("floe: rank 0: uncaught");
            assertThat(scene.tool("stacks", "FailingJob:1").out()).contains("FailingJob.fail(", "at its fault");
        }
    }

    @Test
    void anUncaughtExceptionInAnyThreadFailsTheRank() {
        try (Child job = scene.run("-n 2", FailingJob.class, "thread")) {
            Child.Result result = job.finish();
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).contains("thread \"helper\"", "NumberFormatException");
        }
    }

    @Test
    void aLongWaitIsAFaultOnceInEachRank() {
        try (Child job = scene.run("-n 2 --mca fault_on_wait 1s", FailingJob.class, "wait")) {
            job.awaitOutput("tag 8");
            Await.until(
                    "the wait has gone on",
                    () -> Cli.json(scene.tool("inspect", "FailingJob:1", "queues", "--json"))
                            .findValuesAsText("kind")
                            .contains("posted"));
            assertThat(scene.tool("kill").out()).startsWith("killed ranks 0-1");
            assertThat(job.finish().err())
                    .containsOnlyOnce("at dev.floe.cli.debug.FailingJob.fail(")
                    .contains("waited longer than 1 s");
        }
    }
}
