package dev.floe.engine.schema;

import dev.floe.engine.os.Raw;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A table's name and columns. Each writer's rows hold only the columns that it fills, in the order declared. */
public final class TableSchema {
    /** A row begins with its stamp. */
    public static final int STAMP_BYTES = Long.BYTES;

    /** Whole cache lines keep the rows of different threads apart. */
    private static final int ROW_ALIGNMENT = 64;

    private final String name;
    private final Map<Writer, List<Column>> columns = new EnumMap<>(Writer.class);

    public TableSchema(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public NumberColumn number(String column, Writer... writers) {
        return add(new NumberColumn(column, end(Writer.ENGINE)), writers);
    }

    public TextColumn text(String column, int bytes, Writer... writers) {
        return add(new TextColumn(column, end(Writer.ENGINE), bytes), writers);
    }

    /** Text that only tools write, which therefore has no limit. */
    public TextColumn toolText(String column) {
        return text(column, 0, Writer.TOOLS);
    }

    public <E extends Enum<E>> ChoiceColumn<E> choice(String column, Class<E> type, Writer... writers) {
        return add(ChoiceColumn.of(column, end(Writer.ENGINE), type), writers);
    }

    private <C extends Column> C add(C column, Writer... writers) {
        if (column.bytes() % Long.BYTES != 0) throw new IllegalArgumentException(column + " would misalign the next");
        for (Writer writer : writers) {
            List<Column> own = new ArrayList<>(columns(writer));
            own.add(column);
            columns.put(writer, List.copyOf(own));
        }
        return column;
    }

    public List<Column> columns(Writer writer) {
        return columns.getOrDefault(writer, List.of());
    }

    public int rowBytes(Writer writer) {
        return (int) Raw.alignUp(end(writer), ROW_ALIGNMENT);
    }

    /** The text that stands before the rows in a state file: the name, then a line for each column. */
    public String description(Writer writer) {
        StringBuilder text = new StringBuilder(name).append('\n');
        int offset = STAMP_BYTES;
        for (Column column : columns(writer)) {
            String type = column instanceof NumberColumn ? "number" : column instanceof TextColumn ? "text" : "choice";
            text.append(
                    String.join(" ", column.name(), type, Integer.toString(offset), Integer.toString(column.bytes())));
            if (column instanceof ChoiceColumn<?> choice) text.append(' ').append(String.join(" ", choice.labels()));
            text.append('\n');
            offset += column.bytes();
        }
        return text.toString();
    }

    private int end(Writer writer) {
        int end = STAMP_BYTES;
        for (Column column : columns(writer)) end += column.bytes();
        return end;
    }
}
