package dev.floe.probes.monitor;

import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.CollectiveSchema;
import dev.floe.engine.schema.Column;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.FrameSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.HandleSchema;
import dev.floe.engine.schema.HistorySchema;
import dev.floe.engine.schema.LibrarySchema;
import dev.floe.engine.schema.ModuleSchema;
import dev.floe.engine.schema.PathDetailSchema;
import dev.floe.engine.schema.PathSchema;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.SettingSchema;
import dev.floe.engine.schema.SiteSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.TextColumn;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.Layout;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Generates the monitor's view of the state file from the schema. */
final class SchemaHeader {
    private record Sized(TableSchema table, int capacity) {}

    /** Waits come last, so that a reader who finds an old wait knows that the tables before it stood still. */
    private static final List<Sized> TABLES = List.of(
            new Sized(ProcessSchema.TABLE, 1),
            new Sized(QueueSchema.TABLE, 65_536),
            new Sized(EnvelopeSchema.TABLE, 65_536),
            new Sized(GroupSchema.TABLE, 2048),
            new Sized(CollectiveSchema.TABLE, 8),
            new Sized(EndpointSchema.TABLE, 16_384),
            new Sized(RouteSchema.TABLE, 16_384),
            new Sized(SiteSchema.TABLE, 8192),
            new Sized(ModuleSchema.TABLE, 64),
            new Sized(FaultSchema.TABLE, 1),
            new Sized(FrameSchema.TABLE, 128),
            new Sized(HistorySchema.TABLE, 12),
            new Sized(HandleSchema.TABLE, 512),
            new Sized(PoolSchema.TABLE, 256),
            new Sized(CacheSchema.TABLE, 32),
            new Sized(SettingSchema.TABLE, 512),
            new Sized(LibrarySchema.TABLE, 1),
            new Sized(PathSchema.TABLE, 16),
            new Sized(PathDetailSchema.TABLE, 16),
            new Sized(WaitSchema.TABLE, 256));

    private SchemaHeader() {}

    static String text() {
        StringBuilder text = new StringBuilder();
        new TreeMap<>(Layout.constants()).forEach((name, value) -> text.append("#define " + name + " " + value + "\n"));
        text.append("#define ENVELOPE_BUCKETS " + EnvelopeSchema.BUCKETS + "\n");
        StringJoiner ids = new StringJoiner(", ", "enum { ", ", TABLE_COUNT };\n");
        StringJoiner shapes = new StringJoiner(", \\\n", "#define TABLE_SHAPES { \\\n", "}\n");
        for (Sized sized : TABLES) {
            TableSchema table = sized.table;
            ids.add("TABLE_" + constant(table.name()));
            shapes.add("    {\"" + table.description(Writer.MONITOR).replace("\n", "\\n") + "\", "
                    + table.rowBytes(Writer.MONITOR) + ", " + sized.capacity + "}");
            text.append("enum { " + constant(table.name()) + "_CAPACITY = " + sized.capacity + " };\n");
            text.append(row(table));
        }
        return text.append(ids).append(shapes).toString();
    }

    private static String row(TableSchema table) {
        StringBuilder choices = new StringBuilder();
        StringBuilder row = new StringBuilder("struct " + table.name() + "_row {\n    uint64_t stamp;\n");
        for (Column column : table.columns(Writer.MONITOR)) {
            String field = constant(column.name()).toLowerCase(Locale.ROOT);
            row.append(
                    column instanceof TextColumn
                            ? "    char " + field + "[" + column.bytes() + "];\n"
                            : "    int64_t " + field + ";\n");
            if (column instanceof ChoiceColumn<?> choice) {
                String prefix = constant(table.name()) + "_" + constant(column.name()) + "_";
                choices.append(choice.choices().stream()
                        .map(value -> prefix + value.name())
                        .collect(Collectors.joining(", ", "enum { ", " };\n")));
            }
        }
        return choices + row.append("};\n").toString();
    }

    private static String constant(String camelCase) {
        return camelCase.replaceAll("(?<=[a-z])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
    }
}
