package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test runs a real job that commits one mistake, or none. */
class WhyIT {
    @TempDir
    Path folder;

    @Test
    void aCycleWithAWildcardBehindItIsADeadlockThoughARankHasExited() {
        try (Scene scene = Scene.start(folder, "cycle", 4, "--mca", "transport", "tcp,self")) {
            scene.await("why", "rank 2 waits in receive");
            Await.until("rank 3 has exited", () -> scene.json("ps").size() == 3);
            Child.Result why = scene.await("why", "(4 ranks): deadlock", "rank 2 is stuck as well");
            assertThat(why.status()).isEqualTo(1);
            assertThat(why.out())
                    .contains(
                            "0 -> 1 -> 0",
                            "rank 1 waits in ssend for rank 0 to receive tag 2",
                            "rank 2 waits in receive for any tag from any rank");
        }
    }

    @Test
    void ranksThatPollForEachOtherAreAPossibleDeadlock() {
        try (Scene scene = Scene.start(folder, "polls", 2)) {
            Child.Result why = scene.await("why", "possible-deadlock", "rank 1 polls for tag 7 from rank 0");
            assertThat(why.status()).isZero();
        }
    }

    @Test
    void differentCollectivesAreNamedAfterOneRankHasGoneOn() {
        try (Scene scene = Scene.start(folder, "collectives", 2)) {
            scene.await(
                    "why",
                    "(2 ranks): deadlock",
                    "collective 1 of the job",
                    "rank 0 called broadcast with root 0",
                    "rank 1 called barrier");
        }
    }

    @Test
    void theHangTimeoutFailsTheJobWithTheDiagnosis() {
        try (Scene scene = Scene.start(folder, "roots", 2, "--hang-timeout", "500ms")) {
            Child.Result run = scene.launcher().finish();
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err())
                    .contains("(2 ranks): deadlock", "root-mismatch", "rank 0 called broadcast with root 1");
        }
    }

    @Test
    void aSlowReceiverAFullPoolAndAThrashingCacheAreNamed() {
        try (Scene scene = Scene.start(
                folder,
                "flood",
                2,
                "--mca",
                "protocol_tag_unexpected_budget",
                "1k",
                "--mca",
                "memory_cache_max_regions",
                "4")) {
            assertThat(scene.await(
                                    "why",
                                    "rank 1 receives too slowly, and holds back rank 0",
                                    "cache of ranks 0-1 thrashes",
                                    "exhausted the pool halo")
                            .status())
                    .isZero();
        }
    }

    @Test
    void aRingThatMovesIsNeverADeadlock() {
        try (Scene scene = Scene.start(folder, "relay", 3, "--mca", "worker_stall_time", "1ms")) {
            scene.await("why", "waits in receive");
            for (int i = 0; i < 8; i++)
                assertThat(scene.json("why").get("verdict").asText()).isIn("waiting", "healthy");
        }
    }

    @Test
    void aFrozenRankIsBlamedRatherThanThePeerThatItFailed() {
        try (Scene scene = Scene.start(folder, "fault", 2, "--on-error", "freeze")) {
            assertThat(scene.await(
                                    "why",
                                    "(2 ranks): peer-frozen",
                                    "rank 1 failed: uncaught java.lang.IllegalStateException: boom")
                            .status())
                    .isEqualTo(1);
            assertThat(scene.floe("inspect", ":1", "errors").out()).contains("Scenes.fault(Scenes.java:");
        }
    }
}
