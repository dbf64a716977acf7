package dev.floe.cli.launch;

import dev.floe.cli.kit.StandardStream;
import dev.floe.engine.text.Text;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** One of the launcher's two output streams, which all ranks share. */
final class OutputSink {
    private static final int NOBODY = -1;

    private final PrintWriter writer;
    private final boolean labels;
    private int inMidLine = NOBODY;

    OutputSink(PrintWriter writer, boolean labels) {
        this.writer = writer;
        this.labels = labels;
    }

    /** Without labels the bytes pass unchanged. */
    synchronized void write(int rank, byte[] bytes) {
        emit(labels ? labelled(rank, bytes) : bytes);
        inMidLine = bytes[bytes.length - 1] == '\n' ? NOBODY : rank;
    }

    /** Writes a line of the launcher's own. */
    void say(String message) {
        show("floe: " + Text.printableLines(message) + "\n");
    }

    /** Writes whole lines that are already fit for a terminal. */
    synchronized void show(String lines) {
        emit(((inMidLine == NOBODY ? "" : "\n") + lines).getBytes(StandardCharsets.UTF_8));
        inMidLine = NOBODY;
    }

    private byte[] labelled(int rank, byte[] bytes) {
        byte[] label = ("[" + rank + "] ").getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        if (inMidLine != NOBODY && inMidLine != rank) text.write('\n');
        boolean atStart = inMidLine != rank;
        for (byte next : bytes) {
            if (atStart) text.writeBytes(label);
            text.write(next);
            atStart = next == '\n';
        }
        return text.toByteArray();
    }

    private void emit(byte[] bytes) {
        if (writer instanceof StandardStream stream) {
            stream.writeBytes(bytes);
        } else {
            writer.write(new String(bytes, StandardCharsets.UTF_8));
            writer.flush();
        }
    }
}
