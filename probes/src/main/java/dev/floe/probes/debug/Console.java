package dev.floe.probes.debug;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Where a debugger gets its commands, and where its answers go.
 *
 * @param interactive whether a person types at this process's terminal
 */
public record Console(InputStream in, PrintWriter out, boolean interactive) {
    /** Reads no further than the line's end, because the rest may be for whoever reads next. Null at the end. */
    @Nullable
    String readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = in.read();
        if (next < 0) return null;
        for (; next >= 0 && next != '\n'; next = in.read()) line.write(next);
        return line.toString(StandardCharsets.UTF_8).replace("\uFEFF", "").strip();
    }
}
