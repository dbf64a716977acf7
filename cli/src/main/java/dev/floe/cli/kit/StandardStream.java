package dev.floe.cli.kit;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The process's own output or error stream, which also takes bytes that are no text. */
public final class StandardStream extends PrintWriter {
    private final PrintStream bytes;

    public StandardStream(PrintStream bytes) {
        super(bytes, true, StandardCharsets.UTF_8);
        this.bytes = bytes;
    }

    public void writeBytes(byte[] data) {
        flush();
        bytes.write(data, 0, data.length);
        bytes.flush();
    }
}
