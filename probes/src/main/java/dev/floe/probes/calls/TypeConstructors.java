package dev.floe.probes.calls;

import dev.floe.probes.calls.Datatype.Extents;
import dev.floe.probes.calls.Datatype.Piece;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a datatype from the call that has constructed it. */
final class TypeConstructors {
    /** A type that is nested more deeply is not looked into. */
    private static final int MAX_DEPTH = 100;

    private TypeConstructors() {}

    static Datatype make(Call call) {
        long[] sizes = call.values(CallLogFormat.ListName.EXTENTS);
        Extents extents = sizes.length == 4 ? new Extents(sizes[0], sizes[1], sizes[2], sizes[3]) : Extents.UNKNOWN;
        String constructor = call.site().pattern().replace("type_", "").replace("create_", "");
        // These count as predefined, and which others they match is left to the library.
        if (constructor.startsWith("f90"))
            return new Datatype("a type from " + call.site().name(), extents, List.of());
        Datatype old = call.type(Parameter.OLD);
        Datatype type = derived(extents, pieces(call, constructor, old, extents));
        type.hasLayout &= !constructor.equals("darray");
        type.madeAt = call.site();
        type.isCommitted = constructor.equals("dup") && old.isCommitted;
        return type;
    }

    private static Datatype derived(Extents extents, @Nullable List<Piece> pieces) {
        int depth = pieces == null
                ? 0
                : 1
                        + pieces.stream()
                                .mapToInt(piece -> piece.type().depth)
                                .max()
                                .orElse(0);
        if (pieces == null || depth > MAX_DEPTH) return new Datatype("", extents, List.of());
        Datatype type = new Datatype("", extents, pieces);
        type.depth = depth;
        type.hasLayout = pieces.stream().allMatch(piece -> piece.type().hasLayout);
        List<Signature.Run> runs = new ArrayList<>();
        for (Piece piece : pieces) {
            Signature part = piece.type().signature;
            if (part == null) return type;
            runs.add(new Signature.Run(part, Signature.product(piece.blocks(), piece.length())));
        }
        type.signature = Signature.of(runs);
        return type;
    }

    /** Gives nothing where the arguments are not in the log. */
    private static @Nullable List<Piece> pieces(Call call, String constructor, Datatype old, Extents made) {
        long count = call.count(Parameter.COUNT);
        long length = call.count(Parameter.LENGTH);
        return switch (constructor) {
            case "dup", "resized" -> List.of(new Piece(0, 1, 0, 1, old));
            case "contiguous" -> List.of(new Piece(0, 1, 0, count, old));
            case "vector" ->
                List.of(new Piece(
                        0, count, call.count(Parameter.STRIDE) * old.extents().extent(), length, old));
            case "hvector" -> List.of(new Piece(0, count, call.word(Parameter.BYTE_STRIDE), length, old));
            case "subarray" -> subarray(call, old);
            case "darray" ->
                List.of(new Piece(
                        0, 1, 0, made.size() / Math.max(1, old.extents().size()), old));
            default -> listed(call, count, old);
        };
    }

    private static @Nullable List<Piece> listed(Call call, long count, Datatype old) {
        CallSite site = call.site();
        boolean inBytes = site.has(Parameter.OFFSETS);
        long[] places = call.values(inBytes ? Parameter.OFFSETS : Parameter.DISPLACEMENTS);
        long[] lengths = call.values(Parameter.LENGTHS);
        long[] olds = call.values(Parameter.OLDS);
        if (places.length != count
                || (site.has(Parameter.LENGTHS) && lengths.length != count)
                || (site.has(Parameter.OLDS) && olds.length != count)) return null;
        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            long length = site.has(Parameter.LENGTHS) ? lengths[i] : call.count(Parameter.LENGTH);
            Datatype type = site.has(Parameter.OLDS) ? call.handles().type(olds[i]) : old;
            if (length > 0)
                pieces.add(new Piece(
                        inBytes ? places[i] : places[i] * old.extents().extent(), 1, 0, length, type));
        }
        return pieces;
    }

    private static @Nullable List<Piece> subarray(Call call, Datatype old) {
        long[] sizes = call.values(Parameter.SIZES);
        long[] subsizes = call.values(Parameter.SUBSIZES);
        long[] starts = call.values(Parameter.STARTS);
        if (sizes.length == 0 || subsizes.length != sizes.length || starts.length != sizes.length) return null;
        boolean lastIsFastest = call.integer(Parameter.ORDER) == call.handles().integer("MPI_ORDER_C");
        Datatype inner = old;
        for (int step = 0; step < sizes.length; step++) {
            int axis = lastIsFastest ? sizes.length - 1 - step : step;
            Extents each = inner.extents();
            long offset = starts[axis] * each.extent();
            Extents row = new Extents(
                    each.size() * subsizes[axis],
                    each.extent() * sizes[axis],
                    offset + each.first(),
                    (subsizes[axis] - 1) * each.extent() + each.span());
            inner = derived(row, List.of(new Piece(offset, 1, 0, subsizes[axis], inner)));
        }
        return List.of(new Piece(0, 1, 0, 1, inner));
    }
}
