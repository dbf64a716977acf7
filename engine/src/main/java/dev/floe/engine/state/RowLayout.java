package dev.floe.engine.state;

import dev.floe.engine.schema.TableSchema;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The columns of a table as its file describes them. Rows are decoded only as far as they are looked at. */
final class RowLayout {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MAX_CACHED = 256;
    // The files of a job all hold the same few descriptions.
    private static final Map<String, RowLayout> CACHE = new ConcurrentHashMap<>();

    private record Field(
            boolean isText, int offset, int bytes, @Nullable List<String> labels) {}

    private final String table;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private int end = TableSchema.STAMP_BYTES;

    private RowLayout(String description) {
        String[] lines = description.split("\n", -1);
        table = lines[0];
        for (int i = 1; i < lines.length - 1; i++) add(List.of(lines[i].split(" ", -1)));
    }

    static RowLayout of(String description) {
        if (CACHE.size() > MAX_CACHED) CACHE.clear();
        return CACHE.computeIfAbsent(description, RowLayout::new);
    }

    private void add(List<String> words) {
        if (words.size() < 4) throw StateReader.damaged();
        int offset = within(words.get(2), end);
        int bytes = within(words.get(3), Long.BYTES);
        end = offset + bytes;
        // The schema's names are interned too, so that looking one up compares no characters.
        String name = words.get(0).intern();
        switch (words.get(1)) {
            case "number" -> fields.put(name, new Field(false, offset, bytes, null));
            case "text" -> fields.put(name, new Field(true, offset, bytes, null));
            case "choice" -> fields.put(name, new Field(false, offset, bytes, words.subList(4, words.size())));
            default -> {
                // A later release's kind of column.
            }
        }
    }

    private static int within(String number, int least) {
        try {
            return (int) StateReader.within(Long.parseLong(number), least, StateReader.MAX_ROW_BYTES);
        } catch (NumberFormatException e) {
            throw StateReader.damaged();
        }
    }

    String table() {
        return table;
    }

    /** Where the last column ends. */
    int end() {
        return end;
    }

    /** Keeps a copy of the bytes, without the zeros in which a long text ends. */
    RowImage decode(byte[] row) {
        int length = row.length;
        while (length >= Long.BYTES && number(row, length - Long.BYTES) == 0) length -= Long.BYTES;
        return new RowImage(new Packed(fields, Arrays.copyOf(row, length), null, null));
    }

    /** A row's values, of which one may have been set by a tool. */
    static final class Packed extends AbstractMap<String, Object> {
        private final Map<String, Field> fields;
        private final byte[] row;
        private final @Nullable String setName;
        private final @Nullable Object setValue;

        private Packed(Map<String, Field> fields, byte[] row, @Nullable String setName, @Nullable Object setValue) {
            this.fields = fields;
            this.row = row;
            this.setName = setName;
            this.setValue = setValue;
        }

        /** The same with another value in one of its columns, where that needs no copy. */
        Optional<Map<String, Object>> with(String name, Object value) {
            return setName == null && fields.containsKey(name)
                    ? Optional.of(new Packed(fields, row, name, value))
                    : Optional.empty();
        }

        @Override
        public @Nullable Object get(@Nullable Object name) {
            if (setName != null && setName.equals(name)) return setValue;
            Field field = fields.get(name);
            return field == null ? null : value(field);
        }

        @Override
        public boolean containsKey(@Nullable Object name) {
            return fields.containsKey(name);
        }

        @Override
        public Set<Map.Entry<String, Object>> entrySet() {
            Map<String, Object> values = LinkedHashMap.newLinkedHashMap(fields.size());
            fields.forEach((name, field) -> values.put(name, value(field)));
            if (setName != null) values.put(setName, setValue);
            return Collections.unmodifiableMap(values).entrySet();
        }

        private Object value(Field field) {
            int left = row.length - field.offset;
            if (field.isText) return left <= 0 ? "" : text(row, field.offset, Math.min(field.bytes, left));
            long number = left < Long.BYTES ? 0 : number(row, field.offset);
            List<String> labels = field.labels;
            if (labels == null) return number;
            return number >= 0 && number < labels.size() ? labels.get((int) number) : "unknown";
        }
    }

    private static long number(byte[] row, int offset) {
        return (long) LONG.get(row, offset);
    }

    static String text(byte[] bytes, int offset, int limit) {
        int length = 0;
        while (length < limit && bytes[offset + length] != 0) length++;
        return new String(bytes, offset, length, StandardCharsets.UTF_8);
    }
}
