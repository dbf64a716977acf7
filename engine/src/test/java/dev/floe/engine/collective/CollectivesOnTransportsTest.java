package dev.floe.engine.collective;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Reduction;
import dev.floe.engine.api.Request;
import dev.floe.testing.Ranks;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives on the real engine. */
class CollectivesOnTransportsTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void everyOperationRunsPastWildcardReceives(String transport) {
        Ranks.run(3, transport, job -> {
            Group reversed = job.split(0, -job.rank());
            long[] onJob = {-1};
            long[] onGroup = {-1};
            Request first = job.ireceive(Messenger.ANY_SOURCE, Messenger.ANY_TAG, MemorySegment.ofArray(onJob));
            Request second = reversed.ireceive(Messenger.ANY_SOURCE, Messenger.ANY_TAG, MemorySegment.ofArray(onGroup));

            for (int length : new int[] {0, 5, 100_003}) CollectivesTest.everything(job, length, 1);
            CollectivesTest.everything(reversed, 5, 2);
            reversed.send((reversed.rank() + 1) % 3, 9, MemorySegment.ofArray(new long[] {2}));
            job.send((job.rank() + 1) % 3, 9, MemorySegment.ofArray(new long[] {1}));

            assertThat(first.await().source()).isEqualTo((job.rank() + 2) % 3);
            assertThat(second.await().source()).isEqualTo((reversed.rank() + 2) % 3);
            assertThat(new long[] {onJob[0], onGroup[0]}).containsExactly(1, 2);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aGroupWorksAgainAfterItsRanksDisagreed(String transport) {
        Ranks.run(2, transport, job -> {
            for (int longer : new int[] {2, 100_000}) {
                MemorySegment data = MemorySegment.ofArray(new long[job.rank() == 0 ? 1 : longer]);
                assertThatThrownBy(() -> job.allreduce(data, Reduction.sum(JAVA_LONG)))
                        .isInstanceOf(FloeException.class);

                long[] sum = {job.rank() + 1L};
                job.allreduce(MemorySegment.ofArray(sum), Reduction.sum(JAVA_LONG));
                assertThat(sum).containsExactly(3);
            }
        });
    }
}
