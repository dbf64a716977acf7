package dev.floe.cli.info;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One answer, in each of its forms.
 *
 * @param key its name in JSON and in parsable lines
 */
record Section(String key, Supplier<Object> json, Consumer<PrintWriter> text, Consumer<PrintWriter> parsable) {
    /** A section whose parsable form is its JSON, with a line for each value. */
    static Section of(String key, Object json, Consumer<PrintWriter> text) {
        return new Section(key, () -> json, text, out -> flatten(out, key, new ObjectMapper().valueToTree(json)));
    }

    static Section facts(String key, Map<String, ?> facts) {
        return of(key, facts, out -> {
            out.println(Style.BOLD.of(title(key)));
            printFacts(out, "  ", facts);
        });
    }

    /** Commas part the headings. */
    static <T> Section table(String key, List<T> rows, String headings, Function<T, List<Object>> cells) {
        return of(key, rows, out -> {
            out.println(Style.BOLD.of(title(key) + ": " + rows.size()));
            if (!rows.isEmpty()) Table.of("", headings, rows, cells).print(out);
        });
    }

    /** Prints aligned {@code label: value} lines. A key such as {@code freeBytes} gives {@code free: 2 GiB}. */
    static void printFacts(PrintWriter out, String indent, Map<String, ?> facts) {
        int width = facts.keySet().stream()
                        .mapToInt(key -> label(key).length())
                        .max()
                        .orElse(0)
                + 2;
        facts.forEach((key, value) -> {
            String shown = switch (value) {
                case Long bytes when key.endsWith("Bytes") -> Text.bytes(bytes);
                case Long nanos when key.endsWith("Nanos") -> Text.duration(nanos);
                case List<?> list ->
                    list.isEmpty() ? "none" : list.stream().map(String::valueOf).collect(Collectors.joining(", "));
                default -> value.toString();
            };
            out.println(Text.printable(
                    indent + label(key) + ":" + " ".repeat(width - label(key).length()) + shown));
        });
    }

    private static String label(String key) {
        // What a library has named keeps its spelling.
        if (!key.matches("[a-z][a-zA-Z0-9]*")) return key;
        return key.replaceFirst("(Bytes|Nanos)$", "")
                .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                .toLowerCase(Locale.ROOT);
    }

    private static String title(String key) {
        return key.substring(0, 1).toUpperCase(Locale.ROOT) + label(key).substring(1);
    }

    private static void flatten(PrintWriter out, String path, JsonNode node) {
        if (node.isValueNode()) {
            out.println(Text.printable(path + ":" + node.asText().replace('\n', ' ')));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++)
                flatten(out, path + ":" + node.get(i).path("name").asText(Integer.toString(i)), node.get(i));
        } else {
            node.properties().forEach(field -> flatten(out, path + ":" + field.getKey(), field.getValue()));
        }
    }
}
