package dev.floe.testing.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.Group;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.Worker;
import dev.floe.engine.os.Deadline;
import dev.floe.testing.Await;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** One rank in a scenario. It sends to the next rank and receives from the previous; alone, both are itself. */
public record Party(Group group, Worker worker) {
    public int next() {
        return (group.rank() + 1) % group.size();
    }

    public int previous() {
        return (group.rank() + group.size() - 1) % group.size();
    }

    public Endpoint toNext() {
        return worker.endpoint(next());
    }

    public Endpoint toPrevious() {
        return worker.endpoint(previous());
    }

    /** Drives the worker until the condition holds. */
    public void driveUntil(BooleanSupplier condition) {
        Deadline deadline = Deadline.after(Await.DEADLINE);
        while (!condition.getAsBoolean()) {
            assertThat(deadline.hasPassed()).as("timed out").isFalse();
            worker.progress(Duration.ofMillis(1));
        }
    }

    /** Bytes that depend on the seed and on their position. */
    public static MemorySegment pattern(long seed, int length, boolean onHeap) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return onHeap ? MemorySegment.ofArray(bytes) : blank(length, false).copyFrom(MemorySegment.ofArray(bytes));
    }

    public static MemorySegment blank(long length, boolean onHeap) {
        return onHeap
                ? MemorySegment.ofArray(new byte[(int) length])
                : Arena.ofAuto().allocate(length, 8);
    }

    public static MemorySegment word(long value) {
        return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_LONG, value);
    }

    public static long numberIn(MemorySegment word) {
        return word.get(ValueLayout.JAVA_LONG_UNALIGNED, 0);
    }

    public static void assertPattern(MemorySegment actual, long seed) {
        assertThat(actual.mismatch(pattern(seed, (int) actual.byteSize(), true)))
                .as("first wrong byte of %d", actual.byteSize())
                .isEqualTo(-1);
    }

    public static RequestException failureOf(Request request) {
        RequestException failure = catchThrowableOfType(RequestException.class, request::await);
        assertThat(failure).as("the request's failure").isNotNull();
        return failure;
    }
}
