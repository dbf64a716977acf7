package dev.floe.engine.tool.internal;

import dev.floe.engine.memory.Watermark;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** How a watermark goes on after a reset, when the peak in the state file no longer serves. */
record Peak(Supplier<Watermark> newMark, LongSupplier level, LongUnaryOperator figureOfPeak) {
    /** One measurement's view since its last reset. Not thread-safe. */
    final class SinceReset {
        private final Watermark mark = newMark.get();
        private long startingLevel;

        long read() {
            return figure(mark.peak());
        }

        long readAndReset() {
            long before = figure(mark.restart());
            startingLevel = level.getAsLong();
            return before;
        }

        private long figure(long peak) {
            return figureOfPeak.applyAsLong(Math.max(startingLevel, peak));
        }
    }
}
