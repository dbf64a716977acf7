package dev.floe.cli.launch;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The launcher's own messages. They queue, so that a reader who has stopped reading cannot keep a job from ending. */
final class Notices implements AutoCloseable {
    private static final Duration PATIENCE_AFTER_SIGNAL = Duration.ofSeconds(2);

    private final OutputSink sink;
    private final ExecutorService queue = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("floe-notices").factory());

    private Duration patience = Duration.ofNanos(Long.MAX_VALUE);

    Notices(OutputSink sink) {
        this.sink = sink;
    }

    void say(String message) {
        queue.execute(() -> sink.say(message));
    }

    /** Holds later messages back until a rank's last words are out. */
    void waitFor(Runnable lastWords) {
        queue.execute(lastWords);
    }

    /** Writes a report when its turn has come, and so after the ranks' last words. */
    void report(Consumer<PrintWriter> writing) {
        queue.execute(() -> {
            StringWriter text = new StringWriter();
            writing.accept(new PrintWriter(text));
            if (!text.getBuffer().isEmpty()) sink.show(text.toString());
        });
    }

    /** After a signal, the last output is not worth waiting for ever. */
    void hurry() {
        patience = PATIENCE_AFTER_SIGNAL;
    }

    @Override
    public void close() {
        queue.shutdown();
        try {
            queue.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
