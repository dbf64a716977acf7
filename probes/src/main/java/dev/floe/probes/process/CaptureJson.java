package dev.floe.probes.process;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.Reading;
import dev.floe.probes.model.SharedVariables;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;

/**
 * A capture as one gzipped JSON document: what a snapshot holds, and what another host sends. It has no entries that
 * could be unpacked, and its size is checked as it is read. A later release may add keys, tables and columns; it raises
 * the version only if this one would misread it.
 */
public final class CaptureJson {
    public static final String FORMAT = "floe-snapshot";
    public static final int VERSION = 1;

    // A parsed document takes several times its length.
    private static final long MAX_BYTES =
            Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 10);
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxDocumentLength(MAX_BYTES).build())
            .build());

    private CaptureJson() {}

    /** Closes the stream. */
    public static void write(Capture capture, OutputStream out) throws IOException {
        try (JsonGenerator json = MAPPER.createGenerator(new GZIPOutputStream(out))) {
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

    /** Reads unpacked text to its end, where gzip's checksum is. Gives a missing node unless it holds one document. */
    public static JsonNode parse(InputStream text) throws IOException {
        JsonParser parser = MAPPER.createParser(text);
        JsonNode root = parser.readValueAsTree();
        return root == null || parser.nextToken() != null ? MAPPER.missingNode() : root;
    }

    public static Capture toCapture(JsonNode root) {
        List<Reading> readings =
                root.path("processes").valueStream().map(CaptureJson::toReading).toList();
        List<Gap> gaps = root.path("gaps")
                .valueStream()
                .map(gap -> new Gap(
                        gap.path("host").asText(),
                        gap.path("file").asText(),
                        gap.path("problem").asText()))
                .toList();
        return new Capture(SharedVariables.expand(readings), gaps);
    }

    private static Reading toReading(JsonNode process) {
        List<TableImage> tables = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : process.path("tables").properties()) {
            JsonNode table = entry.getValue();
            List<RowImage> rows =
                    table.path("rows").valueStream().map(CaptureJson::toRow).toList();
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
