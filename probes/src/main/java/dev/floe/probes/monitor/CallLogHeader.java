package dev.floe.probes.monitor;

import dev.floe.probes.calls.LogFormat;
import dev.floe.probes.calls.LogFormat.Trait;
import dev.floe.probes.calls.Predefined;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Generates what the monitor needs to log calls: the format's constants, and each call's shape from its parameters' names. */
final class CallLogHeader {
    private CallLogHeader() {}

    static String text(List<WrappedCall> calls) {
        StringBuilder text = new StringBuilder();
        text.append("#define LOG_MAGIC " + LogFormat.MAGIC + "\n#define LOG_SUFFIX \"" + LogFormat.SUFFIX + "\"\n");
        text.append("enum { LOG_VERSION = " + LogFormat.VERSION + ", LOG_COMPLETIONS = " + LogFormat.COMPLETIONS);
        for (Trait trait : Trait.values()) text.append(", TRAIT_" + trait + " = " + trait.bit());
        text.append(" };\n")
                .append(choices("LOG_HEADER_", LogFormat.Header.values()))
                .append(choices("LOG_CUT_", LogFormat.Cut.values()))
                .append(choices("LOG_KIND_", LogFormat.Kind.values()))
                .append(choices("LOG_OUTCOME_", LogFormat.Outcome.values()))
                .append(choices("LOG_STATUS_", LogFormat.Status.values()));
        for (String type : Predefined.types())
            text.append("#ifndef " + type + "\n#define " + type + " MPI_DATATYPE_NULL\n#endif\n");
        return text.append(macro("LOG_TYPES", Predefined.types().stream().map(CallLogHeader::named)))
                .append(macro(
                        "LOG_CONSTANTS",
                        Stream.concat(LogFormat.CONSTANTS.stream(), Predefined.operations().stream())
                                .map(CallLogHeader::named)))
                .append(macro("LOG_SHAPES", calls.stream().map(CallLogHeader::shape)))
                .toString();
    }

    private static String choices(String prefix, Enum<?>[] values) {
        return Arrays.stream(values)
                .map(value -> prefix + value.name())
                .collect(Collectors.joining(", ", "enum { ", ", " + prefix + "COUNT };\n"));
    }

    private static String named(String constant) {
        return "{\"" + constant + "\", (word)(" + constant + ")}";
    }

    private static String macro(String name, Stream<String> items) {
        return items.collect(Collectors.joining(", \\\n    ", "#define " + name + " { \\\n    ", "}\n"));
    }

    /** Gives a {@code struct call_shape}. */
    private static String shape(WrappedCall call) {
        StringJoiner fields = new StringJoiner(", ", "{", "}");
        fields.add(".parameters = \"" + String.join(" ", call.parameters()) + "\"");
        fields.add(".traits = "
                + Arrays.stream(Trait.values())
                        .filter(trait -> has(call, trait))
                        .mapToInt(Trait::bit)
                        .sum());
        fields.add(".group = " + place(call, "comm", "window", "file", "place"));
        fields.add(".requests = " + place(call, "request", "requests"));
        fields.add(".status = " + place(call, "status", "statuses"));
        fields.add(".indices = " + place(call, "index", "indices"));
        for (String name : List.of("data", "count", "type", "into_type", "made_type", "root", "flag", "done"))
            fields.add("." + name + " = " + place(call, name));
        List<String> arrays = new ArrayList<>();
        for (String parameter : call.parameters()) {
            String array = array(call, parameter);
            if (!array.isEmpty()) arrays.add("{" + place(call, parameter) + ", " + array + "}");
        }
        if (!arrays.isEmpty()) fields.add(".arrays = {" + String.join(", ", arrays) + "}");
        return fields.toString();
    }

    /** Where the first of these parameters is, from 1; or 0. */
    private static int place(WrappedCall call, String... names) {
        return Arrays.stream(names)
                .mapToInt(name -> call.parameters().indexOf(name) + 1)
                .filter(place -> place > 0)
                .findFirst()
                .orElse(0);
    }

    private static boolean is(WrappedCall call, String names) {
        return call.name().matches("(?i)(" + names + ")(_c)?");
    }

    private static boolean has(WrappedCall call, Trait trait) {
        return switch (trait) {
            case LARGE -> call.large();
            case COLLECTIVE -> call.isCollective();
            case POLLS -> place(call, "flag") > 0 || is(call, "Testsome|Request_get_status_some");
            case COMPLETES -> is(call, "(Wait|Test)(all|any|some)?|Request_get_status.*");
            case PEEKS -> is(call, "Request_get_status.*");
            case TO_ROOT -> is(call, "I?(Reduce|Gatherv?)");
            case FROM_ROOT -> is(call, "I?(Bcast|Scatterv?)");
            case SENDS ->
                is(
                        call,
                        "I[bsr]?send|[bsr]?send_init|Isendrecv|I(bcast|(all)?(reduce|gatherv?)|(ex)?scan|scatter|alltoall)");
            case PERSISTENT -> call.kind().equals("persistent");
            case ON_FILE -> call.nested().equals("file") && place(call, "comm") == 0;
            case FREES_GROUP -> place(call, "place") > 0;
        };
    }

    /** For a pointer whose values are logged: their type, their number, and whether the call must have succeeded. */
    private static String array(WrappedCall call, String parameter) {
        String count = call.large() ? "sizeof(MPI_Count)" : "sizeof(int)";
        String address = "sizeof(MPI_Aint)";
        if (is(call, "I?Neighbor_.*") && !parameter.equals("request")) return "";
        if (place(call, "made_type") > 0) {
            return switch (parameter) {
                case "lengths", "displacements", "sizes", "subsizes", "starts" -> count + ", LENGTH_COUNT, true";
                case "offsets" -> address + ", LENGTH_COUNT, true";
                case "distributions", "blocks", "grid" -> "sizeof(int), LENGTH_COUNT, true";
                case "types" -> "OF_TYPES, LENGTH_COUNT, true";
                case "made_type" -> "OF_TYPES, LENGTH_ONE, true";
                default -> "";
            };
        }
        return switch (parameter) {
            case "counts" ->
                call.isCollective()
                        ? count + (is(call, "I?Reduce_scatter") ? ", LENGTH_LOCAL" : ", LENGTH_SENT") + ", false"
                        : "";
            case "rooms" -> count + ", LENGTH_RECEIVED, false";
            case "types" -> "OF_TYPES, LENGTH_SENT, false";
            case "into_types" -> "OF_TYPES, LENGTH_RECEIVED, false";
            case "type_place" -> "OF_TYPES, LENGTH_ONE, false";
            case "given_types" -> "OF_TYPES, LENGTH_COUNT, true";
            case "given_unit", "given_layout" -> "OF_TYPES, LENGTH_ONE, true";
            case "found" -> "sizeof(MPI_Message), LENGTH_ONE, " + is(call, "I?Mprobe");
            case "requests" -> is(call, "Waitall|Startall") ? "sizeof(MPI_Request), LENGTH_COUNT, false" : "";
            case "request" ->
                has(call, Trait.POLLS)
                        ? ""
                        : "sizeof(MPI_Request), LENGTH_ONE, " + !is(call, "Wait|Start|Cancel|Request_free");
            default -> "";
        };
    }
}
