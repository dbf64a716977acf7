package dev.floe.probes.library;

import dev.floe.probes.os.Grouping;
import java.util.List;
import java.util.stream.Stream;

/** Parses Open MPI's parsable listing, in which each line is {@code mca:FRAMEWORK:COMPONENT:param:NAME:FIELD:VALUE}. */
public final class McaListing {
    public static final String WRITABLE = "writeable";

    private static final int PARTS = 7;

    private McaListing() {}

    /** A variable's scope is {@link #WRITABLE} or {@code read-only}, and its source is empty if the lines give none. */
    public static List<Parameter> parse(List<String> lines) {
        Stream<List<String>> fields = lines.stream()
                .map(line -> List.of(line.split(":", PARTS)))
                .filter(parts -> parts.size() == PARTS && parts.getFirst().equals("mca"));
        return Grouping.by(fields, parts -> parts.get(4)).values().stream()
                .map(McaListing::variable)
                .toList();
    }

    private static Parameter variable(List<List<String>> lines) {
        String level = first(lines, "level", "");
        List<String> original = names(lines, "synonym_of");
        return new Parameter(
                lines.getFirst().get(4),
                first(lines, "value", "").replaceFirst("^\"(.*:.*)\"$", "$1"),
                first(lines, "source", ""),
                first(lines, "type", ""),
                level.matches("[1-9]") ? Integer.parseInt(level) : 1,
                first(lines, "status", "read-only"),
                // Open MPI prints a null pointer for a variable that belongs to no framework.
                lines.getFirst().get(1).replace("(null)", "mca"),
                lines.getFirst().get(2),
                first(lines, "help", ""),
                all(lines, "enumerator").stream()
                        .map(choice -> choice.split(":", 3))
                        .filter(parts -> parts.length == 3 && parts[1].matches("-?\\d{1,18}"))
                        .map(parts -> new Parameter.Choice(Long.parseLong(parts[1]), parts[2]))
                        .toList(),
                false,
                all(lines, "deprecated").contains("yes"),
                names(lines, "synonym"),
                original.isEmpty() ? null : original.getFirst());
    }

    private static List<String> names(List<List<String>> lines, String field) {
        return all(lines, field).stream()
                .map(name -> name.replaceFirst("^name:", ""))
                .toList();
    }

    private static List<String> all(List<List<String>> lines, String field) {
        return lines.stream()
                .filter(line -> line.get(5).equals(field))
                .map(List::getLast)
                .toList();
    }

    private static String first(List<List<String>> lines, String field, String otherwise) {
        return all(lines, field).stream().findFirst().orElse(otherwise);
    }
}
