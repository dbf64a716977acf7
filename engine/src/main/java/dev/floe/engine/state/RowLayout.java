package dev.floe.engine.state;

import dev.floe.engine.schema.TableSchema;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The columns of a table as its file describes them. Every column begins at a multiple of 8 bytes, a word. */
final class RowLayout {
    static final RowLayout NONE = new RowLayout("");

    private static final int MAX_CACHED = 256;
    // The files of a job all hold the same few descriptions.
    private static final Map<LongBuffer, RowLayout> CACHE = new ConcurrentHashMap<>();

    /** A column's place in words. Only a choice has labels. */
    record Field(
            boolean isNumber,
            int offset,
            int words,
            @Nullable List<String> labels) {}

    private final String table;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private int end = TableSchema.STAMP_BYTES / Long.BYTES;

    private RowLayout(String description) {
        String[] lines = description.split("\n", -1);
        table = lines[0].intern();
        for (int i = 1; i < lines.length - 1; i++) add(List.of(lines[i].split(" ", -1)));
    }

    static RowLayout of(long[] description, int words) {
        int length = 1;
        while (length < words && description[length - 1] >>> 56 != 0) length++;
        RowLayout known = CACHE.get(LongBuffer.wrap(description, 0, length));
        if (known != null) return known;
        if (CACHE.size() > MAX_CACHED) CACHE.clear();
        RowLayout layout = new RowLayout(text(description, 0, length));
        CACHE.put(LongBuffer.wrap(Arrays.copyOf(description, length)), layout);
        return layout;
    }

    private void add(List<String> parts) {
        if (parts.size() < 4) throw StateReader.damaged();
        int offset = words(parts.get(2), end);
        int words = words(parts.get(3), 1);
        end = offset + words;
        // The schema's names are interned too, so that looking one up compares no characters.
        String name = parts.getFirst().intern();
        switch (parts.get(1)) {
            case "number" -> fields.put(name, new Field(true, offset, words, null));
            case "text" -> fields.put(name, new Field(false, offset, words, null));
            case "choice" -> fields.put(name, new Field(false, offset, words, parts.subList(4, parts.size())));
            default -> {
                // A later release's kind of column.
            }
        }
    }

    private static int words(String bytes, long leastWords) {
        try {
            return StateReader.words(Long.parseLong(bytes), leastWords * Long.BYTES, StateReader.MAX_ROW_BYTES);
        } catch (NumberFormatException e) {
            throw StateReader.damaged();
        }
    }

    String table() {
        return table;
    }

    Map<String, Field> fields() {
        return fields;
    }

    /** The word at which the last column ends. */
    int end() {
        return end;
    }

    /** The text in some words, up to its first zero. */
    static String text(long[] words, int from, int to) {
        int end = from;
        while (end < to && words[end] >>> 56 != 0) end++;
        byte[] bytes = new byte[(Math.min(end + 1, to) - from) * Long.BYTES];
        int length = 0;
        while (length < bytes.length && (bytes[length] = (byte) (words[from + (length >> 3)] >>> (length << 3))) != 0)
            length++;
        return length == 0 ? "" : new String(bytes, 0, length, StandardCharsets.UTF_8);
    }
}
