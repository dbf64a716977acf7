package dev.floe.probes.debug;

import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.HandleSchema;
import dev.floe.engine.schema.HandleSchema.Kind;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.debug.PastCall.Argument;
import dev.floe.probes.model.GroupState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Site;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A watched rank's last calls, with what their handles and constants mean. */
final class CallHistory {
    private final ProcessState process;
    private final List<PastCall> calls;

    CallHistory(ProcessState process) {
        this.process = process;
        calls = PastCall.allOf(process);
    }

    /** The oldest first. */
    List<PastCall> calls() {
        return calls;
    }

    /** The innermost call that the failing thread was in. */
    Optional<PastCall> active() {
        return calls.reversed().stream().filter(PastCall::active).findFirst();
    }

    /** Gives {@code MPI_Send(buf=0x5000, count=3, datatype=MPI_INT, …)}. */
    String withArguments(PastCall call) {
        return format(call, call.arguments().stream());
    }

    /** One line for a list, in which addresses would only be in the way. */
    String inShort(PastCall call) {
        return format(call, call.arguments().stream().filter(argument -> !argument.isPointer()))
                + (call.location().isEmpty() ? "" : " at " + call.location())
                + (call.times() > 1 ? ", " + call.times() + " times" : "")
                + (call.failed() ? ", which failed" : "");
    }

    private String format(PastCall call, Stream<Argument> arguments) {
        return arguments
                .map(argument -> argument.name() + "=" + value(call, argument))
                .collect(Collectors.joining(", ", call.name() + "(", ")"));
    }

    private String value(PastCall call, Argument argument) {
        Optional<String> name = constant(argument)
                .map(row -> row.text(HandleSchema.NAME))
                .or(() -> group(call, argument)
                        .map(group ->
                                group.name().isEmpty() ? "<" + group.origin().describe() + ">" : group.name()))
                .or(() -> datatype(call, argument)
                        .map(row -> "<MPI_Type_commit at "
                                + Site.of(process.reading().image(), row, HandleSchema.SITE_ID)
                                        .location() + ">"));
        if (name.isPresent()) return argument.isArray() ? name.get().replace("STATUS_", "STATUSES_") : name.get();
        if (argument.isNumber()) return Long.toString(argument.value());
        return argument.value() == 0 ? "NULL" : "0x" + Long.toHexString(argument.value());
    }

    /** What the library defines for this value in this place. */
    Optional<RowImage> constant(Argument argument) {
        return handles(argument)
                .filter(row -> !row.text(HandleSchema.NAME).isEmpty())
                .findFirst();
    }

    /** A predefined datatype, or one that the program has committed. */
    Optional<RowImage> datatype(PastCall call, Argument argument) {
        return handles(argument)
                .filter(row -> row.known(HandleSchema.KIND).equals(Optional.of(Kind.DATATYPE)))
                .filter(row -> !row.text(HandleSchema.NAME).isEmpty() || !isFollowedBy(call, "MPI_Type_free"))
                .findFirst();
    }

    Optional<GroupState> group(PastCall call, Argument argument) {
        if (!argument.type().matches("MPI_(Comm|Win|File)")) return Optional.empty();
        Set<Long> contexts = process.rows(GroupSchema.TABLE).stream()
                .filter(row -> row.known(GroupSchema.HANDLE).equals(OptionalLong.of(argument.value())))
                .map(row -> row.number(GroupSchema.CONTEXT))
                .collect(Collectors.toSet());
        // A communicator stays listed while a request uses it, though its handle may have passed to another.
        if (contexts.size() != 1) return Optional.empty();
        return process.groups().stream()
                .filter(group -> contexts.contains(group.context()))
                .filter(group -> group.name().startsWith("MPI_COMM_")
                        || !isFollowedBy(call, argument.type() + "_(free|close|disconnect)"))
                .findFirst();
    }

    // A handle that was freed since may stand for something else by now.
    private boolean isFollowedBy(PastCall call, String names) {
        return calls.stream()
                .skip(calls.indexOf(call) + 1L)
                .anyMatch(later -> later.name().matches(names));
    }

    private Stream<RowImage> handles(Argument argument) {
        return process.rows(HandleSchema.TABLE).stream()
                .filter(row -> row.number(HandleSchema.VALUE) == argument.value())
                .filter(row -> row.known(HandleSchema.KIND)
                        .filter(kind -> fits(kind, argument))
                        .isPresent());
    }

    private static boolean fits(Kind kind, Argument argument) {
        return switch (kind) {
            case DATATYPE -> argument.type().equals("MPI_Datatype");
            case OBJECT -> !argument.isPointer() && !argument.isNumber();
            case RANK -> argument.isNumber() && argument.name().matches("source|dest|root|(target_)?rank");
            case TAG -> argument.isNumber() && argument.name().endsWith("tag");
            case BUFFER -> argument.isBuffer();
            case STATUS -> argument.type().equals("MPI_Status*");
        };
    }
}
