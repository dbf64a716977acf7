package dev.floe.cli.kit;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** The process's own output or error stream, which also takes bytes that are no text. */
public final class StandardStream extends PrintWriter {
    private final OutputStream bytes;

    public StandardStream(OutputStream bytes) {
        super(bytes, true, StandardCharsets.UTF_8);
        this.bytes = bytes;
    }

    /** Holds no lock while it waits for the reader, so that the process can still exit. */
    public void writeBytes(byte[] data) {
        flush();
        try {
            bytes.write(data, 0, data.length);
            bytes.flush();
        } catch (IOException readerHasGone) {
            setError();
        }
    }
}
