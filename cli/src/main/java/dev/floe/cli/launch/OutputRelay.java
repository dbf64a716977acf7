package dev.floe.cli.launch;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Copies one stream of a rank in whole lines, so that the ranks' lines do not mix. A prompt shows after a moment. */
final class OutputRelay implements Runnable {
    private static final int MAX_WHOLE_LINE_LENGTH = 1 << 20;
    private static final Duration PATIENCE = Duration.ofMillis(250);
    private static final Duration POLL = Duration.ofMillis(1);

    private final int rank;
    private final Process process;
    private final InputStream from;
    private final OutputSink to;
    private final boolean keepsTail;
    private final Thread thread;
    private byte[] held = new byte[8192];
    final OutputTail tail = new OutputTail();
    private int length;
    private long heldSince;
    private volatile boolean reading;

    OutputRelay(int rank, Process process, InputStream from, OutputSink to, boolean keepsTail) {
        this.keepsTail = keepsTail;
        this.rank = rank;
        this.process = process;
        this.from = from;
        this.to = to;
        thread = Thread.ofPlatform().daemon().name("floe-output-" + rank).start(this);
    }

    @Override
    public void run() {
        try (from) {
            while (readMore()) {
                if (length == MAX_WHOLE_LINE_LENGTH || (length > 0 && !moreComesSoon())) pass(length);
            }
        } catch (IOException _) {
            // The pipe is gone, and with it everything that there was to copy.
        }
        pass(length);
    }

    private boolean readMore() throws IOException {
        if (length == held.length) held = Arrays.copyOf(held, 2 * length);
        reading = true;
        int count = from.read(held, length, held.length - length);
        reading = false;
        if (count < 0) return false;
        int before = length;
        length += count;
        int end = length;
        while (end > before && held[end - 1] != '\n') end--;
        if (end > before) pass(end);
        if (end > before || before == 0) heldSince = System.nanoTime();
        return true;
    }

    private boolean moreComesSoon() throws IOException {
        while (System.nanoTime() - heldSince < PATIENCE.toNanos()) {
            if (from.available() > 0) return true;
            if (!process.isAlive()) return false;
            LockSupport.parkNanos(POLL.toNanos());
        }
        return false;
    }

    private void pass(int count) {
        if (count == 0) return;
        byte[] bytes = Arrays.copyOf(held, count);
        if (keepsTail) tail.add(bytes);
        to.write(rank, bytes);
        length -= count;
        System.arraycopy(held, count, held, 0, length);
    }

    /**
     * Waits for the last output of a rank that has ended, for as long as a slow reader takes. It does not wait for a
     * process that inherited the pipe and keeps it open.
     */
    void drain() {
        try {
            for (int idle = 0; idle < 4 && !thread.join(PATIENCE); ) idle = reading ? idle + 1 : 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
