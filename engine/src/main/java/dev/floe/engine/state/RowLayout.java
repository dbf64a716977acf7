package dev.floe.engine.state;

import dev.floe.engine.schema.TableSchema;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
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
    private static final Map<Description, RowLayout> CACHE = new ConcurrentHashMap<>();

    // A buffer's own hash and comparison are slow without the optimising compiler.
    private static final class Description {
        final long[] words;
        final int length;

        Description(long[] words, int length) {
            this.words = words;
            this.length = length;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Description that && Arrays.equals(words, 0, length, that.words, 0, that.length);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(words[0]);
        }
    }

    /** A column's place in words. Only a choice has labels. */
    record Field(
            String name,
            boolean isNumber,
            int offset,
            int words,
            @Nullable List<String> labels) {}

    private final String table;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    // The fields again, by the hashes of their names. A map's calls are slow without the optimising compiler.
    private final @Nullable Field[] slots;
    private int end = TableSchema.STAMP_BYTES / Long.BYTES;

    private RowLayout(String description) {
        String[] lines = description.split("\n", -1);
        table = lines[0].intern();
        for (int i = 1; i < lines.length - 1; i++) add(List.of(lines[i].split(" ", -1)));
        slots = new Field[16 * Integer.highestOneBit(fields.size() + 1)];
        for (Field field : fields.values()) slots[slotOf(field.name)] = field;
    }

    static RowLayout of(long[] description, int length) {
        RowLayout known = CACHE.get(new Description(description, length));
        if (known != null) return known;
        if (CACHE.size() > MAX_CACHED) CACHE.clear();
        RowLayout layout = new RowLayout(text(description, 0, length));
        CACHE.put(new Description(Arrays.copyOf(description, length), length), layout);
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
            case "number" -> fields.put(name, new Field(name, true, offset, words, null));
            case "text" -> fields.put(name, new Field(name, false, offset, words, null));
            case "choice" -> fields.put(name, new Field(name, false, offset, words, parts.subList(4, parts.size())));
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

    Collection<Field> fields() {
        return fields.values();
    }

    @Nullable
    @SuppressWarnings("ReferenceEquality")
    Field field(String name) {
        // Nearly always the first try, with a name that is interned.
        Field first = slots[name.hashCode() & (slots.length - 1)];
        return first == null || first.name == name ? first : slots[slotOf(name)];
    }

    private int slotOf(String name) {
        int slot = name.hashCode() & (slots.length - 1);
        for (Field field; (field = slots[slot]) != null && !field.name.equals(name); )
            slot = (slot + 1) & (slots.length - 1);
        return slot;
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
