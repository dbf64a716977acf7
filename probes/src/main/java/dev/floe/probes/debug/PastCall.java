package dev.floe.probes.debug;

import dev.floe.engine.schema.HandleSchema;
import dev.floe.engine.schema.HistorySchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of a watched rank's last calls.
 *
 * @param times how often it was made in a row
 * @param active whether the failing thread was still inside it
 */
record PastCall(String name, List<Argument> arguments, String location, long times, boolean active, boolean failed) {
    private static final Pattern DECLARATION = Pattern.compile("(?:const )?(.*?[ *])(\\w+) ?(\\[.*)?");

    /** @param type as C spells it, without {@code const} and spaces; an array is a pointer */
    record Argument(String type, String name, long value, boolean isArray) {
        boolean isPointer() {
            return type.endsWith("*");
        }

        boolean isBuffer() {
            return type.equals("void*");
        }

        boolean isNumber() {
            return type.matches("int|MPI_(Count|Aint|Offset)");
        }
    }

    /** The oldest first. */
    static List<PastCall> allOf(ProcessState process) {
        // Open MPI's handles are pointers. MPICH's are ints, except for a file's.
        boolean wideHandles = process.rows(HandleSchema.TABLE).stream()
                .anyMatch(row -> row.number(HandleSchema.VALUE) > 0xffff_ffffL);
        return process.rows(HistorySchema.TABLE).stream()
                .map(row -> new PastCall(
                        row.text(HistorySchema.CALL),
                        arguments(row, wideHandles),
                        Site.of(process.reading().image(), row, HistorySchema.SITE_ID)
                                .location(),
                        row.number(HistorySchema.TIMES),
                        row.number(HistorySchema.ACTIVE) != 0,
                        row.number(HistorySchema.RESULT) != 0))
                .toList();
    }

    private static List<Argument> arguments(RowImage row, boolean wideHandles) {
        List<Argument> arguments = new ArrayList<>();
        for (String declaration : row.text(HistorySchema.PARAMETERS).split(",", -1)) {
            if (declaration.strip().matches("void|") || arguments.size() == HistorySchema.ARGUMENTS.size()) break;
            Matcher parts = DECLARATION.matcher(declaration.strip());
            // A header need not name its parameters.
            boolean named = parts.matches();
            boolean isArray = named && parts.group(3) != null;
            String type =
                    (named ? parts.group(1) : declaration).replace("const ", "").replace(" ", "")
                            + (isArray ? "*" : "");
            long word = row.number(HistorySchema.ARGUMENTS.get(arguments.size()));
            long value = type.equals("int")
                    ? (int) word
                    : wideHandles || type.matches(".*\\*|MPI_(Count|Aint|Offset|File)") ? word : word & 0xffff_ffffL;
            arguments.add(
                    new Argument(type, named ? parts.group(2) : "argument" + (arguments.size() + 1), value, isArray));
        }
        return arguments;
    }

    /** The first argument of a kind that stands after another. */
    Optional<Argument> after(Argument other, Predicate<Argument> wanted) {
        return arguments.stream()
                .skip(arguments.indexOf(other) + 1L)
                .filter(wanted)
                .findFirst();
    }

    String place() {
        return new Site(name, location).describe();
    }
}
