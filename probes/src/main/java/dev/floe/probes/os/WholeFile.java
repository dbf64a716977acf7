package dev.floe.probes.os;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.Recorder;
import dev.floe.engine.text.Text;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;

/** Writes a file so that its name never holds half of it, and puts the failures of files into words. */
public final class WholeFile {
    /** Writes the contents. It may close the stream. */
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private WholeFile() {}

    public static void write(Path file, Contents contents) {
        try {
            if (Files.isDirectory(file)) throw new IOException("it is a folder");
            // A device or a pipe must be written to, not replaced.
            if (Files.exists(file) && !Files.isRegularFile(file)) fill(file, contents);
            else replace(Files.exists(file) ? file.toRealPath() : file, contents);
        } catch (IOException e) {
            throw new FloeException("cannot write " + file + ": " + Text.reason(e) + ".", e);
        } catch (UncheckedIOException e) {
            throw new FloeException("cannot write " + file + ": " + Text.reason(e.getCause()) + ".", e);
        }
    }

    private static void replace(Path file, Contents contents) throws IOException {
        Path draft = file.resolveSibling(".floe-" + Long.toHexString(new Random().nextLong()) + Recorder.DRAFT);
        Files.createFile(draft).toFile().deleteOnExit();
        try {
            fill(draft, contents);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void fill(Path file, Contents contents) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            contents.writeTo(out);
        }
    }
}
