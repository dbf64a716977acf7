package dev.floe.cli.interactive;

import dev.floe.cli.kit.StandardStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jline.utils.Signals;

/** Runs one line at the prompt. Ctrl-C interrupts it; a command that will not end is left behind by a second one. */
final class Foreground {
    private final AtomicInteger interrupts = new AtomicInteger();
    private final Semaphore over = new Semaphore(0);

    void run(Shell shell, String line) {
        PrintWriter out = until(System.out, 2);
        // What an interrupted command complains of is only the interruption.
        PrintWriter err = until(System.err, Words.command(line).equals("record") ? 2 : 1);
        Thread command = Thread.ofPlatform().daemon().name("floe-command").unstarted(() -> {
            try {
                shell.execute(line, out, err);
            } finally {
                over.release();
            }
        });
        // In a debugger, Ctrl-C is the debugger's.
        boolean debugs = Words.command(line).matches("attach|top");
        Object former = Signals.register("INT", () -> {
            if (debugs) return;
            if (interrupts.incrementAndGet() > 1) over.release();
            command.interrupt();
        });
        command.start();
        over.acquireUninterruptibly();
        Signals.unregister("INT", former);
        if (interrupts.get() > 0) System.out.println();
    }

    /** A stream that falls silent at the given number of interrupts. */
    private PrintWriter until(PrintStream stream, int limit) {
        return new StandardStream(new PrintStream(stream) {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (interrupts.get() < limit) stream.write(bytes, offset, length);
            }
        });
    }
}
