package dev.floe.recordings.snapshot;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import dev.floe.probes.model.SharedVariables;
import dev.floe.probes.os.WholeFile;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/**
 * A capture as one gzipped JSON document. It has no entries that could be unpacked, and its size is checked as it is
 * read. A later release may add keys, tables and columns; it raises the version only if this one would misread it.
 */
public final class SnapshotFile {
    private static final String FORMAT = "floe-snapshot";
    private static final int VERSION = 1;
    private static final int GZIP_MAGIC = 0x1f8b;
    // A parsed document takes several times its length.
    private static final long MAX_BYTES =
            Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 10);

    private SnapshotFile() {}

    public static void write(Path file, Capture capture) {
        WholeFile.write(file, out -> {
            try (JsonGenerator json = new ObjectMapper().createGenerator(new GZIPOutputStream(out))) {
                json.writeStartObject();
                json.writeStringField("format", FORMAT);
                json.writeNumberField("version", VERSION);
                json.writeArrayFieldStart("processes");
                for (Reading reading : SharedVariables.shrink(capture.readings())) json.writeObject(toJson(reading));
                json.writeEndArray();
                json.writeObjectField(
                        "gaps",
                        capture.gaps().stream()
                                .map(gap -> Map.of("host", gap.host(), "file", gap.file(), "problem", gap.problem()))
                                .toList());
                json.writeEndObject();
            }
        });
    }

    private static Map<String, Object> toJson(Reading reading) {
        Map<String, Object> tables = new LinkedHashMap<>();
        for (TableImage table : reading.image().tables()) {
            List<Map<String, Object>> rows =
                    table.rows().stream().map(RowImage::values).toList();
            tables.put(
                    table.name(),
                    new TreeMap<>(Map.of("rows", rows, "leftOut", table.leftOut(), "torn", table.torn())));
        }
        return new TreeMap<>(Map.of(
                "phase",
                reading.phase().label(),
                "readAt",
                reading.readAt(),
                "path",
                reading.path(),
                "via",
                reading.via(),
                "tables",
                tables));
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
        if (!root.path("format").asText().equals(FORMAT)) throw new FloeException(file + " is not a Floe snapshot.");
        long version = root.path("version").asLong();
        if (version > VERSION) {
            throw new FloeException(file + " is a snapshot of format " + version + ", and this Floe reads up to "
                    + VERSION + ". Use a newer Floe.");
        }
        List<Reading> readings = root.path("processes")
                .valueStream()
                .map(SnapshotFile::toReading)
                .toList();
        if (readings.isEmpty()
                || readings.stream()
                        .anyMatch(reading -> reading.image()
                                .table(ProcessSchema.TABLE)
                                .rows()
                                .isEmpty())) {
            throw new FloeException(file + " is damaged: it lacks its processes.");
        }
        List<Gap> gaps = root.path("gaps")
                .valueStream()
                .map(gap -> new Gap(
                        gap.path("host").asText(),
                        gap.path("file").asText(),
                        gap.path("problem").asText()))
                .toList();
        return new Capture(SharedVariables.expand(readings), gaps);
    }

    private static JsonNode parse(Path file) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(MAX_BYTES)
                        .build())
                .build();
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file))) {
            raw.mark(2);
            boolean packed = isGzip(raw.readNBytes(2));
            raw.reset();
            InputStream text = packed ? new GZIPInputStream(raw) : raw;
            JsonParser parser = new ObjectMapper(factory).createParser(text);
            JsonNode root = parser.readValueAsTree();
            // Gzip's checksum comes last.
            if (root == null || parser.nextToken() != null) throw new FloeException(file + " is not a Floe snapshot.");
            return root;
        } catch (StreamConstraintsException | OutOfMemoryError e) {
            throw new FloeException(file + " unpacks to more than this JVM's heap can hold, or is no snapshot.", e);
        } catch (EOFException | JsonEOFException e) {
            throw new FloeException(file + " is cut short. Copy it again.", e);
        } catch (ZipException | JsonProcessingException e) {
            throw new FloeException(file + " is damaged, or is not a Floe snapshot.", e);
        } catch (IOException e) {
            throw new FloeException("cannot read " + file + ": " + WholeFile.reason(e) + ".", e);
        }
    }

    private static Reading toReading(JsonNode process) {
        List<TableImage> tables = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : process.path("tables").properties()) {
            JsonNode table = entry.getValue();
            List<RowImage> rows =
                    table.path("rows").valueStream().map(SnapshotFile::toRow).toList();
            tables.add(new TableImage(
                    entry.getKey(),
                    rows,
                    table.path("leftOut").asLong(),
                    table.path("torn").asInt()));
        }
        return new Reading(
                new StateImage(tables),
                Phase.ofLabel(process.path("phase").asText()),
                process.path("readAt").asLong(),
                process.path("path").asText(),
                process.path("via").asText());
    }

    private static RowImage toRow(JsonNode row) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> cell : row.properties()) {
            JsonNode value = cell.getValue();
            values.put(cell.getKey(), value.isNumber() ? (Object) value.asLong() : value.asText());
        }
        return new RowImage(values);
    }
}
