package dev.floe.probes.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.probes.model.JobState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.QueueEntry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static final int ANY = QueueEntry.ANY_SOURCE;

    private static Sketch pair() {
        return new Sketch(2).receives(0, 1, 7).receives(1, 0, 7);
    }

    private static Finding finding(Diagnosis diagnosis, String rule) {
        assertThat(diagnosis.findings()).extracting(Finding::rule).contains(rule);
        return diagnosis.findings().stream()
                .filter(each -> each.rule().equals(rule))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aCycleIsADeadlockWhileOtherRanksCompute() {
        Diagnosis diagnosis = new Sketch(4)
                .receives(0, 1, 7)
                .receives(1, 0, 7)
                .receives(2, 0, 7)
                .diagnose();
        assertThat(diagnosis.verdict()).isEqualTo(Verdict.DEADLOCK);
        assertThat(finding(diagnosis, "deadlock").summary())
                .isEqualTo("ranks 0-1 wait for each other in a cycle: 0 -> 1 -> 0; rank 2 is stuck as well");
    }

    @Test
    void whateverMayStillEndAWaitRulesOutADeadlock() {
        Map<String, Sketch> cases = Map.of(
                "a frame on the way", pair().frames(0, 1, 3, 0).frames(1, 0, 0, 2),
                "a first frame on the way", pair().frames(0, 1, 1, 0),
                "a receiver that was read later than its sender",
                        pair().frames(0, 1, 2, 0).frames(1, 0, 0, 3),
                "a send that waits for its link",
                        pair().row(0, "queues", "kind", "sending", "step", "link-full", "peer", 1),
                "data being transferred", pair().set(0, "queues", "step", "transferring"),
                "a time limit", pair().set(0, "waits", "timed", 1),
                "other threads", pair().set(0, "workers", "threadSafe", 1),
                "a thread that has not run between the readings", pair().set(0, "waits", "checkedAt", 5),
                "a rank that was not read", pair().without(1),
                "a wildcard and a client", new Sketch(1).receives(0, ANY, 7).frames(0, 5, 0, 0));
        assertThat(pair().diagnose().verdict()).isEqualTo(Verdict.DEADLOCK);
        cases.forEach((name, sketch) ->
                assertThat(sketch.diagnose().verdict()).as(name).isEqualTo(Verdict.WAITING));
    }

    @Test
    void ranksThatOnlyPollForEachOtherMayBeDeadlocked() {
        Diagnosis diagnosis = new Sketch(2).polls(0, 1, 0).receives(1, 0, 7).diagnose();
        assertThat(diagnosis.verdict()).isEqualTo(Verdict.WAITING);
        assertThat(finding(diagnosis, "possible-deadlock").evidence())
                .contains("rank 0 polls for tag 7 from rank 1, for 12.2 s");
        Map.of(
                        "one computes",
                        new Sketch(2).polls(0, 1, 0).polls(1, 0, 5000),
                        "one also polls for a free rank",
                        new Sketch(3).polls(0, 1, 0).polls(0, 2, 0).polls(1, 0, 0),
                        "one has a new request",
                        new Sketch(2)
                                .polls(0, 1, 0)
                                .polls(1, 0, 0)
                                .polls(1, 0, 0)
                                .set(1, "queues", "since", Sketch.NOW))
                .forEach((name, sketch) ->
                        assertThat(sketch.diagnose().findings()).as(name).isEmpty());
        Sketch talking = new Sketch(3).polls(0, 1, 0).polls(1, 0, 0).frames(1, 2, 0, 0);
        JobState earlier = talking.read(0);
        assertThat(Diagnosis.of(
                                earlier,
                                talking.set(1, "endpoints", "framesSent", 1).read(200))
                        .findings())
                .isEmpty();
    }

    @Test
    void severalThreadsOfARankMayBeDeadlockedUnlessOneCanBeReleased() {
        Sketch sketch = new Sketch(3)
                .receives(0, 1, 7)
                .receives(0, 1, 8)
                .receives(1, 0, 7)
                .set(0, "workers", "threadSafe", 1);
        assertThat(finding(sketch.diagnose(), "possible-deadlock").ranks()).containsExactly(0, 1);
        assertThat(sketch.receives(0, 2, 9).diagnose().findings())
                .extracting(Finding::rule)
                .containsExactly("busy-peer");
    }

    @Test
    void aRankThatHasEndedReleasesNoWildcardOnceItsLastFramesHaveCome() {
        Sketch sketch = new Sketch(3).receives(0, ANY, 7).receives(1, 0, 7).without(2);
        sketch.row(0, "endedRanks", "rank", 2, "at", Sketch.NOW);
        assertThat(sketch.diagnose().verdict()).as("it has only just ended").isEqualTo(Verdict.WAITING);
        sketch.set(0, "endedRanks", "at", Sketch.NOW - 5000);
        assertThat(sketch.diagnose().findings()).extracting(Finding::rule).containsExactly("deadlock");
        assertThat(sketch.frames(0, 2, 0, 1).diagnose().verdict()).isEqualTo(Verdict.WAITING);
        assertThat(sketch.set(0, "endpoints", "state", "peer-closed").diagnose().verdict())
                .isEqualTo(Verdict.DEADLOCK);
    }

    @Test
    void aCycleMustStandInBothReadings() {
        Sketch sketch = pair().frames(0, 1, 1, 1).frames(1, 0, 1, 1);
        JobState earlier = sketch.read(0);
        for (int rank = 0; rank < 2; rank++) sketch.set(rank, "endpoints", "framesSent", 2, "framesReceived", 2);
        assertThat(Diagnosis.of(earlier, sketch.read(200)).verdict()).isEqualTo(Verdict.WAITING);
    }

    @Test
    void aWildcardIsReleasedOnlyByItsOwnGroup() {
        Sketch sketch = new Sketch(3).receives(0, ANY, 7).receives(1, 0, 7);
        assertThat(sketch.diagnose().verdict()).isEqualTo(Verdict.WAITING);
        sketch.set(0, "queues", "context", 2).row(0, "groups", "context", 2, "members", "0-1");
        assertThat(finding(sketch.diagnose(), "deadlock").ranks()).containsExactly(0, 1);
    }

    @Test
    void aRankThatHasExitedCanReleaseAWildcardUntilTheWaiterHasSeenItsEnd() {
        Sketch sketch = new Sketch(3).receives(0, ANY, 7).receives(1, 0, 7).without(2);
        sketch.frames(1, 2, 0, 1).set(1, "endpoints", "state", "peer-closed");
        assertThat(sketch.diagnose().hasDeadlock()).isFalse();
        assertThat(sketch.frames(0, 2, 1, 0).diagnose().hasDeadlock()).isFalse();
        sketch.set(0, "endpoints", "state", "peer-closed");
        assertThat(finding(sketch.diagnose(), "deadlock").ranks()).containsExactly(0, 1);
    }

    @Test
    void stuckRanksAreThoseThatNoOrderOfEventsReleases() {
        Random random = new Random(5);
        for (int round = 0; round < 300; round++) {
            int size = 1 + random.nextInt(7);
            Sketch sketch = new Sketch(size);
            Map<Integer, Integer> waiting = new HashMap<>();
            for (int rank = 0; rank < size; rank++) {
                if (random.nextInt(5) > 0) waiting.put(rank, random.nextInt(size + 1) - 1);
            }
            waiting.forEach((rank, source) -> sketch.receives(rank, source, 7));
            for (int pass = 0; pass < size; pass++) {
                Set<Integer> blocked = Set.copyOf(waiting.keySet());
                waiting.values().removeIf(source -> source == ANY ? blocked.size() < size : !blocked.contains(source));
            }
            assertThat(sketch.diagnose().findings().stream()
                            .filter(each -> each.rule().equals("deadlock"))
                            .flatMap(each -> each.ranks().stream()))
                    .as("round " + round)
                    .containsExactlyInAnyOrderElementsOf(waiting.keySet());
        }
    }

    @Test
    void aRingOfAThousandRanksIsToldBriefly() {
        Sketch sketch = new Sketch(1024);
        for (int rank = 0; rank < 1024; rank++) sketch.receives(rank, (rank + 1) % 1024, 7);
        assertThat(finding(sketch.diagnose(), "deadlock").summary())
                .startsWith("ranks 0-1023 wait")
                .endsWith("7 -> ... -> 0");
    }

    @Test
    void aNearMissDiffersInOneThing() {
        assertThat(finding(new Sketch(2).receives(1, 0, 8).holds(1, 0, 7).diagnose(), "near-miss")
                        .summary())
                .isEqualTo(
                        "rank 1 waits for tag 8 from rank 0; a message with tag 7 from rank 0 has been there for 12.2 s");
        assertThat(finding(new Sketch(3).receives(1, 0, 8).holds(1, 2, 8).diagnose(), "near-miss")
                        .summary())
                .contains("tag 8 from rank 2");
        assertThat(finding(
                                new Sketch(2)
                                        .receives(1, 0, 8)
                                        .holds(1, 0, 8)
                                        .set(1, "queues", "context", 2)
                                        .diagnose(),
                                "near-miss")
                        .summary())
                .contains("another group");
        assertThat(new Sketch(3).receives(1, 0, 8).holds(1, 2, 7).diagnose().findings())
                .extracting(Finding::rule)
                .containsExactly("busy-peer");
    }

    @Test
    void aNeighbourThatIsAStepAheadIsNoNearMissUnlessTheWaitCannotEnd() {
        Sketch halo = new Sketch(3)
                .receives(1, 0, 8)
                .holds(1, 2, 8)
                .frames(0, 1, 5, 5)
                .frames(1, 0, 5, 5);
        assertThat(halo.diagnose().findings()).extracting(Finding::rule).containsExactly("busy-peer");
        assertThat(halo.receives(0, 1, 8).diagnose().findings())
                .extracting(Finding::rule)
                .contains("deadlock", "near-miss");
    }

    @Test
    void aRankThatCannotActGivesTheVerdict() {
        Map.of(Phase.DEAD, Verdict.PEER_DEAD, Phase.FROZEN, Verdict.PEER_FROZEN, Phase.STOPPED, Verdict.PEER_STOPPED)
                .forEach((phase, verdict) -> {
                    Diagnosis diagnosis = pair().phase(1, phase).diagnose();
                    assertThat(diagnosis.verdict()).isEqualTo(verdict);
                    assertThat(diagnosis.hasDeadlock()).isFalse();
                });
    }

    @Test
    void aRankThatDiedOfLosingAFrozenOneIsNotTheCause() {
        Sketch sketch = new Sketch(2)
                .phase(0, Phase.DEAD)
                .phase(1, Phase.FROZEN)
                .frames(0, 1, 0, 0)
                .set(0, "endpoints", "state", "failed");
        assertThat(sketch.diagnose().verdict()).as("killed from outside").isEqualTo(Verdict.PEER_DEAD);
        assertThat(sketch.row(0, "faults", "kind", "uncaught").diagnose().verdict())
                .isEqualTo(Verdict.PEER_FROZEN);
    }

    @Test
    void aDeadlockIsStillToldAfterTheJobWasKilled() {
        Sketch killed = pair().phase(0, Phase.DEAD).phase(1, Phase.DEAD);
        assertThat(finding(Diagnosis.of(killed.read(0)), "deadlock").summary()).startsWith("when the job ended");
        killed.set(0, "waits", "since", 10, "checkedAt", 20);
        assertThat(Diagnosis.of(killed.read(0)).hasDeadlock())
                .as("rank 1 began to wait after rank 0 died")
                .isFalse();
    }

    @Test
    void closedAndLostPeersAreNamed() {
        Diagnosis closed = new Sketch(2)
                .receives(0, 1, 7)
                .set(1, "process", "stage", "closed")
                .diagnose();
        assertThat(finding(closed, "peer-closed").summary()).isEqualTo("rank 1 has already closed the job");
        assertThat(closed.verdict().isProblem()).isTrue();
        Diagnosis lost = new Sketch(2)
                .frames(0, 1, 0, 0)
                .set(0, "endpoints", "state", "failed", "cause", "timed out")
                .without(1)
                .diagnose();
        assertThat(finding(lost, "peer-lost").evidence()).containsExactly("rank 0 lost rank 1: timed out");
        assertThat(lost.verdict()).isEqualTo(Verdict.PEER_DEAD);
    }

    @Test
    void aCloseByAnExceptionIsToldAsItsFault() {
        Sketch sketch = new Sketch(2)
                .receives(0, 1, 7)
                .set(1, "process", "stage", "closed")
                .row(1, "faults", "kind", "uncaught", "cause", "uncaught boom");
        assertThat(finding(sketch.diagnose(), "peer-closed").evidence()).contains("rank 1 failed: uncaught boom");
        assertThat(sketch.phase(1, Phase.FROZEN).diagnose().findings())
                .extracting(Finding::verdict)
                .containsExactly(Verdict.PEER_FROZEN);
    }

    @Test
    void theKilledRankIsNamedBeforeThoseThatClosedOnLosingIt() {
        Diagnosis diagnosis = new Sketch(2)
                .receives(1, 0, 7)
                .set(0, "process", "stage", "closed")
                .phase(0, Phase.DEAD)
                .phase(1, Phase.DEAD)
                .diagnose();
        assertThat(diagnosis.findings())
                .singleElement()
                .extracting(Finding::advice)
                .asString()
                .contains(":1'");
    }

    @Test
    void aCulpritThatOutlivesItsVictimIsNamed() {
        Sketch sketch = new Sketch(2)
                .phase(0, Phase.DEAD)
                .frames(0, 1, 0, 0)
                .set(0, "endpoints", "state", "peer-closed")
                .row(1, "faults", "kind", "uncaught", "cause", "uncaught boom");
        assertThat(finding(sketch.diagnose(), "peer-dead").evidence()).contains("rank 1 failed: uncaught boom");
    }

    @Test
    void fullPoolsAndThrashingCachesAreWarnings() {
        Sketch sketch = new Sketch(1)
                .row(0, "pools", "name", "halo", "inUse", 3, "limit", 4)
                .row(0, "caches", "hits", 900, "misses", 100, "evictions", 90);
        assertThat(sketch.diagnose().findings()).isEmpty();
        Diagnosis diagnosis =
                sketch.set(0, "pools", "inUse", 4).set(0, "caches", "hits", 10).diagnose();
        assertThat(diagnosis.findings()).extracting(Finding::rule).containsExactly("pool-exhausted", "cache-thrash");
        assertThat(diagnosis.verdict()).isEqualTo(Verdict.HEALTHY);
    }

    @Test
    void aJobHangsOnlyWhileARankWaitsAndNothingMoves() {
        assertThat(secondsUntilHung(new Sketch(2).receives(0, 1, 7).frames(0, 1, 0, 0), 0))
                .isEqualTo(3);
        assertThat(secondsUntilHung(new Sketch(2).frames(0, 1, 0, 0).phase(1, Phase.STOPPED), 0))
                .isEqualTo(3);
        assertThat(secondsUntilHung(
                        new Sketch(4).receives(2, 3, 7).receives(3, 2, 7).frames(0, 1, 0, 0), 1))
                .isEqualTo(3);
        assertThat(secondsUntilHung(new Sketch(2).receives(0, 1, 7).frames(0, 1, 0, 0), 1))
                .isNegative();
        assertThat(secondsUntilHung(new Sketch(2).frames(0, 1, 0, 0), 0)).isNegative();
    }

    @Test
    void aHangIsNotToldWhileItsDeadlockIsAboutToBeProved() {
        Sketch starved = pair().frames(0, 1, 0, 0).set(0, "waits", "checkedAt", 5);
        assertThat(secondsUntilHung(starved, 0)).isEqualTo(8);
    }

    private static int secondsUntilHung(Sketch sketch, int framesPerSecond) {
        HangDetector detector = new HangDetector(Duration.ofSeconds(3));
        for (int second = 0; second < 10; second++) {
            sketch.set(0, "endpoints", "framesSent", second * framesPerSecond);
            if (detector.next(sketch.read(second * 1000L), 1000).isPresent()) return second;
        }
        return -1;
    }
}
