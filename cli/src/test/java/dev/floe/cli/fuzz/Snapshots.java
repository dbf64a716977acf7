package dev.floe.cli.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.floe.recordings.snapshot.SnapshotFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * An input that starts with an odd byte is a file as it stands. Changed bytes seldom leave JSON whole, so any other is a
 * list of edits to the values in the snapshot of a deadlocked job.
 */
final class Snapshots implements Parser {
    private static final int MAX_ELEMENTS = 8;
    private static final Pattern CHOICES = Pattern.compile(" choice \\d+ \\d+ ([a-z -]+)");

    private final Path scratch;
    private final ObjectMapper json = new ObjectMapper();
    private final JsonNode original = json.readTree(StalledJob.unpack(StalledJob.SNAPSHOT));
    private final List<String> labels;

    private record Cell(ObjectNode parent, String key) {}

    Snapshots(Path scratch) throws IOException {
        this.scratch = scratch;
        for (JsonNode rows : original.findValues("rows")) {
            while (rows.size() > StalledJob.MAX_ROWS) ((ArrayNode) rows).remove(rows.size() - 1);
        }
        String state = new String(StalledJob.unpack(StalledJob.SECOND_RANK), StandardCharsets.ISO_8859_1);
        labels = Stream.concat(
                        CHOICES.matcher(state)
                                .results()
                                .flatMap(found -> Stream.of(found.group(1).split(" "))),
                        Stream.of("", "running", "stopped", "frozen", "dead", "unknown", "0-3", "0,2", "\0"))
                .distinct()
                .toList();
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>(StalledJob.randomEdits());
        byte[] least = """
                {"format":"floe-snapshot","version":1,"processes":[{"tables":{"process":{"rows":[{"size":2}]}}}],
                "gaps":[{"host":"a","file":"","problem":"b"}]}""".getBytes(StandardCharsets.UTF_8);
        for (byte[] file : List.of(least, gzip(least)))
            seeds.add(
                    ByteBuffer.allocate(1 + file.length).put((byte) 1).put(file).array());
        return seeds;
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        }
        return packed.toByteArray();
    }

    @Override
    public void feed(byte[] input) throws IOException {
        if (input.length == 0) return;
        byte[] rest = Arrays.copyOfRange(input, 1, input.length);
        Files.write(scratch, input[0] % 2 != 0 ? rest : json.writeValueAsBytes(edit(ByteBuffer.wrap(rest))));
        Parser.unlessRefused(() -> SnapshotFile.read(scratch)).ifPresent(StalledJob::examine);
    }

    private JsonNode edit(ByteBuffer edits) {
        JsonNode root = original.deepCopy();
        List<Cell> cells = new ArrayList<>();
        collect(root, cells);
        while (edits.remaining() >= StalledJob.EDIT_BYTES) {
            Cell cell = cells.get(edits.getChar() % cells.size());
            int how = edits.get() & 0xff;
            byte value = edits.get();
            JsonNode old = cell.parent.path(cell.key);
            if (how >= 0xf8) cell.parent.remove(cell.key);
            else if (how >= 0xe0) cell.parent.put(cell.key, text(edits, value & 15));
            else if (old instanceof ArrayNode array) repeat(array, value & 0xff, cells);
            else if (old.isTextual()) cell.parent.put(cell.key, labels.get((value & 0xff) % labels.size()));
            else if (how >= 0xc0) cell.parent.put(cell.key, old.asLong() + value);
            else cell.parent.put(cell.key, StalledJob.widen(value));
        }
        return root;
    }

    private static String text(ByteBuffer edits, int length) {
        byte[] bytes = new byte[Math.min(length, edits.remaining())];
        edits.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Adds a further row or process, which later edits can reach. */
    private static void repeat(ArrayNode array, int index, List<Cell> cells) {
        if (array.isEmpty() || array.size() == MAX_ELEMENTS) return;
        JsonNode copy = array.get(index % array.size()).deepCopy();
        array.add(copy);
        collect(copy, cells);
    }

    private static void collect(JsonNode node, List<Cell> cells) {
        if (node instanceof ObjectNode object)
            object.fieldNames().forEachRemaining(key -> cells.add(new Cell(object, key)));
        for (JsonNode child : node) collect(child, cells);
    }
}
