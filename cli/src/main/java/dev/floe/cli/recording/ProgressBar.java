package dev.floe.cli.recording;

import dev.floe.cli.kit.Terminal;
import dev.floe.engine.api.FloeException;
import java.io.PrintWriter;
import java.util.function.DoubleConsumer;

/** A bar on standard error, if that is a terminal and the work lasts. It also lets an interrupt end the work. */
final class ProgressBar implements DoubleConsumer, AutoCloseable {
    private static final int WIDTH = 30;
    private static final long REDRAW_NANOS = 100_000_000;

    private final PrintWriter err;
    private final String label;
    private final boolean visible = Terminal.isError();
    private long nextDraw = System.nanoTime() + 3 * REDRAW_NANOS;
    private int drawn;

    ProgressBar(PrintWriter err, String label) {
        this.err = err;
        this.label = label;
    }

    @Override
    public void accept(double fraction) {
        if (Thread.currentThread().isInterrupted()) throw new FloeException("interrupted");
        if (!visible || System.nanoTime() - nextDraw < 0) return;
        nextDraw = System.nanoTime() + REDRAW_NANOS;
        int filled = Math.clamp((long) (fraction * WIDTH), 0, WIDTH);
        String line =
                label + " [" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + filled * 100 / WIDTH + "%";
        drawn = line.length();
        err.print("\r" + line);
        err.flush();
    }

    @Override
    public void close() {
        if (drawn == 0) return;
        err.print("\r" + " ".repeat(drawn) + "\r");
        err.flush();
    }
}
