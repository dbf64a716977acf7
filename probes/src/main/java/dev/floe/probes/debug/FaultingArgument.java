package dev.floe.probes.debug;

import dev.floe.engine.schema.HandleSchema;
import dev.floe.engine.state.RowImage;
import dev.floe.probes.debug.PastCall.Argument;
import dev.floe.probes.model.GroupState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says which argument of an MPI call a faulting address belongs to. */
record FaultingArgument(CallHistory history, MemoryMap map, SignalCause signal) {
    /** How far past a pointer an address is still taken for its, where the length is not known. */
    private static final long NEAR_BYTES = 4096;

    private static final Pattern SENDS_TO_EACH =
            Pattern.compile("MPI_I?(alltoall|scatter|reduce_scatter_block)(_c)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern RECEIVES_FROM_EACH =
            Pattern.compile("MPI_I?(alltoall|gather|allgather)(_c)?", Pattern.CASE_INSENSITIVE);

    /**
     * The bytes that a call may touch through a pointer.
     *
     * @param bytes -1 where that is not known
     * @param source the arguments that give the length
     */
    private record Span(PastCall call, Argument pointer, long start, long bytes, String source) {
        boolean holds(long address) {
            return address >= start && address - start < bytes;
        }
    }

    /** Gives sentences about the call in which the address faulted. */
    List<String> explain(PastCall call) {
        List<Span> own = spans(call).toList();
        List<Span> holding = nearestFirst(own.stream().filter(span -> span.holds(signal.address())));
        if (!holding.isEmpty())
            return sentences(
                    holding.size() == 1 && !mayBeIgnored(holding.getFirst()) ? "is in " : "is probably in ",
                    holding.getFirst(),
                    "");
        // Any call may move the data of a request, which may or may not be pending still.
        List<Span> started = nearestFirst(history.calls().reversed().stream()
                .filter(earlier -> !earlier.active()
                        && earlier.arguments().stream()
                                .anyMatch(argument -> argument.type().equals("MPI_Request*")))
                .flatMap(this::spans)
                .filter(span -> span.holds(signal.address())));
        if (!started.isEmpty())
            return sentences(
                    "is probably in ",
                    started.getFirst(),
                    " of " + started.getFirst().call().place());
        List<Span> near = nearestFirst(own.stream().filter(this::mayHold));
        if (!near.isEmpty()) return sentences("is probably in ", near.getFirst(), "");
        return List.of("The address is in no argument whose extent is known.");
    }

    /** Away from the root a collective ignores one of its buffers, which programs then leave null. */
    private static boolean mayBeIgnored(Span span) {
        return span.pointer().value() == 0
                && span.call().arguments().stream()
                        .anyMatch(argument -> argument.name().equals("root"));
    }

    private boolean mayHold(Span span) {
        if (span.bytes() >= 0 || signal.address() < span.start()) return false;
        // A call runs off the end of a buffer, but hardly from a status on the stack to the end of the stack.
        long reach = span.pointer().isBuffer() ? map.readableBytes(span.start()) : 0;
        return signal.address() - span.start() < reach + NEAR_BYTES;
    }

    private static List<Span> nearestFirst(Stream<Span> spans) {
        return spans.sorted(Comparator.comparingLong(Span::start).reversed()).toList();
    }

    private List<String> sentences(String verb, Span span, String owner) {
        long address = signal.address();
        String name = span.pointer().name();
        String length = span.bytes() < 0 ? "" : " of " + span.bytes() + " (" + span.source() + ")";
        String where = "The address " + verb + name + owner + ", at byte " + (address - span.start()) + length + ".";
        long readable = map.readableBytes(span.start());
        if (span.pointer().value() == 0 && span.start() < NEAR_BYTES)
            return List.of(where, name + " is a null pointer.");
        if (map.isReadable(address) && signal.isForbidden()) return List.of(where, "That memory is read-only.");
        if (map.isReadable(address) || !map.isKnown()) return List.of(where);
        if (readable == 0)
            return List.of(where, name + " points to no memory: it has been freed, or was never a valid pointer.");
        return List.of(
                where,
                "The memory at " + name + " ends after " + readable + " bytes or sooner: the buffer is too short.");
    }

    private Stream<Span> spans(PastCall call) {
        return call.arguments().stream()
                .filter(argument ->
                        !argument.isNumber() && history.constant(argument).isEmpty())
                .filter(argument -> history.group(call, argument).isEmpty()
                        && history.datatype(call, argument).isEmpty())
                .map(argument -> (argument.isBuffer() ? measure(call, argument) : Optional.<Span>empty())
                        .orElse(new Span(call, argument, argument.value(), -1, "")));
    }

    private Optional<Span> measure(PastCall call, Argument buffer) {
        Optional<Argument> next = call.after(buffer, argument -> !argument.isBuffer());
        if (next.isEmpty() || !next.get().isNumber() || call.name().matches("MPI_I?[Nn]eighbor.*"))
            return Optional.empty();
        Argument count = next.get();
        if (count.name().endsWith("size"))
            return Optional.of(new Span(call, buffer, buffer.value(), Math.max(0, count.value()), count.name()));
        Optional<Argument> type = call.after(count, _ -> true);
        Optional<RowImage> layout = type.flatMap(argument -> history.datatype(call, argument));
        long ranks = ranksFor(call, buffer);
        if (layout.isEmpty() || ranks == 0 || layout.get().number(HandleSchema.EXTENT) < 0) return Optional.empty();
        try {
            long elements = Math.multiplyExact(count.value(), ranks);
            long bytes = elements <= 0
                    ? 0
                    : Math.addExact(
                            Math.multiplyExact(elements - 1, layout.get().number(HandleSchema.EXTENT)),
                            layout.get().number(HandleSchema.TRUE_EXTENT));
            String source =
                    count.name() + " and " + type.orElseThrow().name() + (ranks > 1 ? ", for " + ranks + " ranks" : "");
            return Optional.of(new Span(
                    call, buffer, buffer.value() + layout.get().number(HandleSchema.TRUE_LOWER_BOUND), bytes, source));
        } catch (ArithmeticException _) {
            return Optional.empty();
        }
    }

    /** For how many ranks a buffer holds its count, or 0 if that is not known. */
    private long ranksFor(PastCall call, Argument buffer) {
        Pattern forEach = buffer.equals(call.arguments().getFirst()) ? SENDS_TO_EACH : RECEIVES_FROM_EACH;
        if (!forEach.matcher(call.name()).matches()) return 1;
        return call.after(buffer, argument -> argument.type().equals("MPI_Comm"))
                .flatMap(comm -> history.group(call, comm))
                .filter(group -> group.side() == 0)
                .map(GroupState::size)
                .orElse(0);
    }
}
