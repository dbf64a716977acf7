package dev.floe.probes.monitor;

import dev.floe.probes.calls.CallLogFormat;
import dev.floe.probes.calls.CallLogFormat.Trait;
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
        text.append(
                "#define LOG_MAGIC " + CallLogFormat.MAGIC + "\n#define LOG_SUFFIX \"" + CallLogFormat.SUFFIX + "\"\n");
        text.append("enum { LOG_VERSION = " + CallLogFormat.VERSION + ", LOG_KIND_BITS = " + CallLogFormat.KIND_BITS);
        text.append(", LOG_LOCATION_BYTES = " + CallLogFormat.LOCATION_BYTES);
        for (CallLogFormat.ListName list : CallLogFormat.ListName.values())
            text.append(", LOG_LIST_" + list + " = " + list.number());
        for (Trait trait : Trait.values()) text.append(", TRAIT_" + trait + " = " + trait.bit());
        text.append(" };\n")
                .append(choices("LOG_HEADER_", CallLogFormat.Header.values()))
                .append(choices("LOG_CUT_", CallLogFormat.Cut.values()))
                .append(choices("LOG_ENDING_", CallLogFormat.Ending.values()))
                .append(choices("LOG_KIND_", CallLogFormat.Kind.values()))
                .append(choices("LOG_OUTCOME_", CallLogFormat.Outcome.values()))
                .append(choices("LOG_STATUS_", CallLogFormat.Status.values()));
        for (String type : Predefined.types())
            text.append("#ifndef " + type + "\n#define " + type + " MPI_DATATYPE_NULL\n#endif\n");
        return text.append(macro("LOG_TYPES", Predefined.types().stream().map(CallLogHeader::named)))
                .append(macro(
                        "LOG_CONSTANTS",
                        Stream.concat(CallLogFormat.CONSTANTS.stream(), Predefined.operations().stream())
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
        fields.add(".requests = " + place(call, "request", "requests"));
        fields.add(".status = " + place(call, "status", "statuses"));
        fields.add(".indices = " + place(call, "index", "indices"));
        for (String name : List.of("comm", "made", "data", "count", "type", "made_type", "root", "flag", "done"))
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
            case TO_ROOT -> is(call, "I?(Reduce|Gatherv?)(_init)?");
            case FROM_ROOT -> is(call, "I?(Bcast|Scatterv?)(_init)?");
            case SENDS ->
                is(call, "I[bsr]?send|[bsr]?send_init|Isendrecv")
                        || (call.isCollective()
                                && Stream.of("request", "comm", "count").allMatch(call.parameters()::contains));
            case PERSISTENT -> is(call, ".*_init");
            case FILE -> call.nested().equals("file");
            case NEIGHBORS -> is(call, "I?Neighbor_.*");
            case INT_COUNT -> is(call, "Type_create_(sub|d)array");
        };
    }

    /** For a pointer whose values are logged: their size, their number, and when they are copied. */
    private static String array(WrappedCall call, String parameter) {
        String count = call.large() ? "sizeof(MPI_Count)" : "sizeof(int)";
        String type = "sizeof(MPI_Datatype)";
        String group = has(call, Trait.FILE) ? "sizeof(MPI_File)" : "sizeof(MPI_Comm)";
        String request = "sizeof(MPI_Request)";
        if (place(call, "made_type") > 0) {
            return switch (parameter) {
                case "lengths", "displacements", "sizes", "subsizes", "starts" ->
                    count + ", LENGTH_COUNT, AT_STRICT_START";
                case "offsets" -> "sizeof(MPI_Aint), LENGTH_COUNT, AT_STRICT_START";
                case "olds" -> type + ", LENGTH_COUNT, AT_STRICT_START";
                case "made_type" -> type + ", LENGTH_ONE, ON_SUCCESS";
                default -> "";
            };
        }
        String displacement = call.large() || is(call, "I?Neighbor_alltoallw(_init)?") ? "sizeof(MPI_Aint)" : count;
        String sent = is(call, "I?Reduce_scatter(_init)?") ? ", LENGTH_LOCAL" : ", LENGTH_SENT";
        return switch (parameter) {
            case "counts" -> call.isCollective() ? count + sent + ", AT_START" : "";
            case "rooms" -> count + ", LENGTH_RECEIVED, AT_START";
            case "from" -> displacement + ", LENGTH_SENT, AT_STRICT_START";
            case "places" -> displacement + ", LENGTH_RECEIVED, AT_STRICT_START";
            case "types" -> type + ", LENGTH_SENT, AT_START";
            case "into_types" -> type + ", LENGTH_RECEIVED, AT_START";
            case "type_place" -> type + ", LENGTH_ONE, AT_START";
            case "given_types" -> type + ", LENGTH_COUNT, ON_SUCCESS";
            case "given_unit", "given_layout" -> type + ", LENGTH_ONE, ON_SUCCESS";
            case "op_place" -> "sizeof(MPI_Op), LENGTH_ONE, AT_START";
            case "made_op" -> "sizeof(MPI_Op), LENGTH_ONE, ON_SUCCESS";
            case "made" -> group + ", LENGTH_ONE, ON_SUCCESS";
            case "place" -> is(call, ".*_(free|close|disconnect)") ? group + ", LENGTH_ONE, AT_START" : "";
            case "found" -> "sizeof(MPI_Message), LENGTH_ONE, " + (is(call, "I?Mprobe") ? "ON_SUCCESS" : "AT_START");
            case "requests" -> {
                if (has(call, Trait.POLLS)) yield "";
                yield request
                        + (is(call, "Wait(any|some)") ? ", LENGTH_FEW, " : ", LENGTH_COUNT, ")
                        + (is(call, "Startall") ? "AT_START" : "AT_STRICT_START");
            }
            case "request" -> {
                if (has(call, Trait.POLLS)) yield "";
                yield request + ", LENGTH_ONE, "
                        + (is(call, "Wait|Start|Cancel|Request_free") ? "AT_START" : "ON_SUCCESS");
            }
            default -> "";
        };
    }
}
