package dev.floe.probes.library;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Adds what Open MPI knows and MPI_T cannot say: a variable's component, source, synonyms and deprecation. */
final class McaDetails {
    private static final int DUMP_PARSABLE = 1;

    private McaDetails() {}

    static Parameter add(Loaded mpi, int index, Parameter variable) {
        MemorySegment dump = Loaded.cell();
        if (mpi.callInt("mca_base_var_dump", index, dump, DUMP_PARSABLE) != 0) return variable;
        // Each line is mca:FRAMEWORK:COMPONENT:param:NAME:FIELD:VALUE.
        List<List<String>> lines = new ArrayList<>();
        for (long at = dump.get(JAVA_LONG, 0); Loaded.pointer(at, 0) != 0; at += Long.BYTES) {
            List<String> line = List.of(Loaded.string(Loaded.pointer(at, 0)).split(":", 7));
            if (line.size() == 7) lines.add(line);
        }
        if (lines.isEmpty()) return variable;
        return new Parameter(
                variable.name(),
                first(lines, "value")
                        .map(text -> text.replaceFirst("^\"(.*:.*)\"$", "$1"))
                        .orElse(variable.value()),
                first(lines, "source").orElse(variable.source()),
                first(lines, "type").orElse(variable.type()),
                variable.level(),
                variable.scope(),
                lines.getFirst().get(1),
                lines.getFirst().get(2),
                variable.help(),
                variable.choices(),
                false,
                all(lines, "deprecated").contains("yes"),
                all(lines, "synonym").stream().map(McaDetails::name).toList(),
                first(lines, "synonym_of").map(McaDetails::name).orElse(null));
    }

    private static String name(String field) {
        return field.replaceFirst("^name:", "");
    }

    private static List<String> all(List<List<String>> lines, String field) {
        return lines.stream()
                .filter(line -> line.get(5).equals(field))
                .map(List::getLast)
                .toList();
    }

    private static Optional<String> first(List<List<String>> lines, String field) {
        return all(lines, field).stream().findFirst();
    }
}
