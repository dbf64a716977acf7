package dev.floe.testing;

import static org.junit.jupiter.api.Assertions.fail;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for a condition, so that no test depends on how fast the machine is. */
public final class Await {
    public static final Duration DEADLINE = Duration.ofSeconds(100);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        until(() -> "timed out waiting until " + what, condition);
    }

    public static void until(Supplier<String> complaint, BooleanSupplier condition) {
        long deadline = System.nanoTime() + DEADLINE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) fail(complaint.get());
            try {
                Thread.sleep(20);
            } catch (InterruptedException e) {
                fail(complaint.get(), e);
            }
        }
    }
}
