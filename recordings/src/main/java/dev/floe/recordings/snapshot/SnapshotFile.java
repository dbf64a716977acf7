package dev.floe.recordings.snapshot;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Reading;
import dev.floe.probes.os.WholeFile;
import dev.floe.probes.process.CaptureJson;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file that holds a capture as {@link CaptureJson}. */
public final class SnapshotFile {
    private static final int GZIP_MAGIC = 0x1f8b;

    private SnapshotFile() {}

    public static void write(Path file, Capture capture) {
        WholeFile.write(file, out -> CaptureJson.write(capture, out));
    }

    /** Whether a file is gzipped or JSON. One that was unpacked on its way still opens. */
    public static boolean startsLikeOne(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] head = in.readNBytes(8);
            return isGzip(head) || new String(head, StandardCharsets.UTF_8).matches("(?s)\uFEFF?\\s*\\{.*");
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static boolean isGzip(byte[] head) {
        return head.length >= 2 && ByteBuffer.wrap(head).getShort() == GZIP_MAGIC;
    }

    /** Throws a {@link FloeException} of one line for a file that is not a whole snapshot. */
    public static Capture read(Path file) {
        JsonNode root = parse(file);
        if (!root.path("format").asText().equals(CaptureJson.FORMAT))
            throw new FloeException(file + " is not a Floe snapshot.");
        long version = root.path("version").asLong();
        if (version > CaptureJson.VERSION) {
            throw new FloeException(file + " is a snapshot of format " + version + ", and this Floe reads up to "
                    + CaptureJson.VERSION + ". Use a newer Floe.");
        }
        Capture capture = CaptureJson.toCapture(root);
        List<Reading> readings = capture.readings();
        if (readings.isEmpty()
                || readings.stream()
                        .anyMatch(reading -> reading.image()
                                .table(ProcessSchema.TABLE)
                                .rows()
                                .isEmpty())) {
            throw new FloeException(file + " is damaged: it lacks its processes.");
        }
        return capture;
    }

    private static JsonNode parse(Path file) {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file))) {
            raw.mark(2);
            boolean packed = isGzip(raw.readNBytes(2));
            raw.reset();
            return CaptureJson.parse(packed ? new GZIPInputStream(raw) : raw);
        } catch (StreamConstraintsException | OutOfMemoryError e) {
            throw new FloeException(file + " unpacks to more than this JVM's heap can hold, or is no snapshot.", e);
        } catch (EOFException | JsonEOFException e) {
            throw new FloeException(file + " is cut short. Copy it again.", e);
        } catch (ZipException | JsonProcessingException e) {
            throw new FloeException(file + " is damaged, or is not a Floe snapshot.", e);
        } catch (IOException e) {
            throw new FloeException("cannot read " + file + ": " + Text.reason(e) + ".", e);
        }
    }
}
