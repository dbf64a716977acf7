package dev.floe.engine.collective;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.floe.engine.api.Group;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.schema.CollectiveKind;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Ranks that make mistakes. The wires also check that no failure leaves a request behind. */
class DisagreementTest {
    private static final Reduction SUM = Reduction.sum(JAVA_LONG);
    private static final Map<String, ObjIntConsumer<Group>> OPERATIONS = Map.of(
            "broadcast", (group, n) -> group.broadcast(1, longs(n)),
            "reduce", (group, n) -> group.reduce(1, longs(n), longs(n), SUM),
            "allreduce", (group, n) -> group.allreduce(longs(n), SUM),
            "gather", (group, n) -> group.gather(1, longs(n), longs(n * group.size())),
            "gatherv", (group, n) -> group.gather(1, longs(n), list(group, n)),
            "scatter", (group, n) -> group.scatter(1, longs(n * group.size()), longs(n)),
            "scatterv", (group, n) -> group.scatter(1, list(group, n), longs(n)),
            "allgather", (group, n) -> group.allgather(longs(n), longs(n * group.size())),
            "allgatherv", (group, n) -> group.allgather(longs(n), list(group, n)),
            "alltoall", (group, n) -> group.allToAll(longs(n * group.size()), longs(n * group.size())));

    private static MemorySegment longs(int count) {
        return MemorySegment.ofArray(new long[count]);
    }

    private static List<MemorySegment> list(Group group, int count) {
        return Collections.nCopies(group.size(), longs(count));
    }

    private static List<String> errors(int ranks, Consumer<Group> body) {
        return StrictChannels.failures("collective_bandwidth_threshold=64", ranks, body).stream()
                .map(Throwable::getMessage)
                .toList();
    }

    @Test
    void anotherSizeOnAnyRankIsReportedEvenWhenItPicksAnotherAlgorithm() {
        OPERATIONS.forEach((name, operation) -> {
            for (int ranks : new int[] {2, 5}) {
                for (int[] sizes : new int[][] {{1, 0}, {1, 100}, {100, 1}, {100, 101}}) {
                    for (int odd = 0; odd < ranks; odd++) {
                        int oddRank = odd;
                        assertThat(errors(ranks, job -> operation.accept(job, sizes[job.rank() == oddRank ? 1 : 0])))
                                .as("%s of %d on %d ranks, but %d on rank %d", name, sizes[0], ranks, sizes[1], odd)
                                .anyMatch(error -> error.startsWith("The ranks disagree in " + name + " ("));
                    }
                }
            }
        });
    }

    @Test
    void theErrorNamesBothRanksAndTheirSizes() {
        assertThat(errors(2, job -> job.broadcast(0, longs(1 + job.rank()))))
                .containsExactly("The ranks disagree in broadcast (collective 1): rank 1 passed 16 bytes, but rank 0"
                        + " sent 8 bytes instead of 16. All ranks must pass matching sizes.");
    }

    @Test
    void anotherReductionIsReported() {
        assertThat(errors(
                        2,
                        job -> job.allreduce(longs(1), job.rank() == 0 ? SUM : Reduction.max(ValueLayout.JAVA_LONG))))
                .anyMatch(error ->
                        error.matches(".* passed 8 bytes and (sum|max) of longs, but rank . passed other arguments.*"));
    }

    @Test
    void otherOperationsAndOtherRootsNeverMatch() {
        assertThat(errors(
                        2,
                        job -> OPERATIONS
                                .get(job.rank() == 0 ? "allreduce" : "allgather")
                                .accept(job, 1)))
                .containsExactly(StrictChannels.STUCK, StrictChannels.STUCK);
        // Rank 0 sends to rank 2 first, which takes rank 1 for the root.
        assertThat(errors(3, job -> job.broadcast(job.rank() == 2 ? 1 : 0, longs(1))))
                .hasSize(3)
                .containsOnly(StrictChannels.STUCK);
    }

    @Test
    void aTagTellsWhatItBelongsTo() {
        long tag = CollectiveTag.of(CollectiveKind.SCATTERV, 70_000, 65_536 + 9, -1);

        assertThat(CollectiveTag.kind(tag)).isEqualTo(CollectiveKind.SCATTERV);
        assertThat(CollectiveTag.root(tag)).isEqualTo(70_000);
        assertThat(CollectiveTag.sequence(tag)).isEqualTo(9);
    }

    @Test
    void aRefusedCallSendsNothingAndDoesNotCount() {
        StrictChannels.run("collective=", 2, job -> {
            if (job.rank() == 0) {
                MemorySegment three = longs(3);
                List<MemorySegment> list = list(job, 1);
                refused(() -> job.broadcast(2, three), "There is no root 2");
                refused(() -> job.broadcast(1, three.asReadOnly()), "read-only");
                refused(() -> job.allreduce(three.asSlice(4), SUM), "20 bytes, which is no whole number");
                refused(() -> job.allreduce(three, longs(2), SUM), "equally large");
                refused(() -> job.allreduce(three.asSlice(8), three.asSlice(0, 16), SUM), "overlap in part");
                refused(() -> job.gather(0, longs(1), three), "exactly 2 parts of 8 bytes");
                refused(() -> job.allgather(three, List.of(three)), "one for each rank");
                refused(() -> job.scatter(0, list, three), "gives rank 0 a segment of 8 bytes");
                refused(() -> job.allToAll(three.asSlice(1), three.asSlice(1)), "cannot be cut into 2");
                refused(() -> job.allToAll(list, list), "for rank 1 overlap");
            }
            job.barrier();
        });
    }

    private static void refused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }

    @Test
    void aClosedGroupRefusesButItsChildrenLiveOn() {
        StrictChannels.run("collective=", 2, job -> {
            Group parent = job.split(0, 0);
            Group child = parent.split(0, 0);
            parent.close();
            parent.close();

            assertThatIllegalStateException().isThrownBy(parent::barrier).withMessageContaining("closed");
            child.barrier();
        });
    }

    @Test
    void aSelectionThatLeavesNoAlgorithmIsAnError() {
        assertThat(StrictChannels.failures("collective=^logarithmic,bandwidth", 1, Group::barrier)
                        .getFirst())
                .hasMessageContaining("leaves no algorithm");
    }
}
