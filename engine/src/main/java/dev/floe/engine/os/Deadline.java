package dev.floe.engine.os;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A moment on the monotonic clock after which a wait gives up. */
public record Deadline(long startNanos, long lengthNanos) {
    public static final Deadline NEVER = new Deadline(0, Long.MAX_VALUE);
    private static final Duration SHORT_PAUSE = Duration.ofNanos(20_000);

    public static Deadline after(Duration timeout) {
        return new Deadline(System.nanoTime(), Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
    }

    public long remainingNanos() {
        return isEndless() ? lengthNanos : lengthNanos - (System.nanoTime() - startNanos);
    }

    /** The time left, rounded up, and at most {@code limit}. */
    public int remainingMillis(int limit) {
        return Math.clamp(Math.ceilDiv(remainingNanos(), 1_000_000), 0, limit);
    }

    public boolean isEndless() {
        return lengthNanos == Long.MAX_VALUE;
    }

    public boolean hasPassed() {
        return remainingNanos() <= 0;
    }

    /** Asks again after short pauses, for what nobody can signal. It asks at least once, and tells the last answer. */
    public boolean poll(BooleanSupplier condition) {
        return poll(SHORT_PAUSE, condition);
    }

    /** The same with longer pauses, for a question that costs more. */
    public boolean poll(Duration pause, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (hasPassed()) return false;
            LockSupport.parkNanos(pause.toNanos());
        }
        return true;
    }
}
