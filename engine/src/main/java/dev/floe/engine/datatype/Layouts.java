package dev.floe.engine.datatype;

import dev.floe.engine.datatype.Datatype.Field;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** Turns memory layouts into datatypes. */
final class Layouts {
    private Layouts() {}

    static Datatype convert(MemoryLayout layout, int depth) {
        if (depth > Datatype.MAX_DEPTH) {
            throw new IllegalArgumentException("The layout is nested more than " + Datatype.MAX_DEPTH
                    + " deep, which is the limit for a datatype.");
        }
        Datatype type = switch (layout) {
            case AddressLayout _ -> whole("address", layout);
            case ValueLayout value -> whole(value.carrier().getName(), layout);
            case UnionLayout _ -> whole("union", layout);
            case PaddingLayout _ -> Datatype.value("padding", 0, 1);
            case SequenceLayout sequence ->
                Datatype.contiguous(sequence.elementCount(), convert(sequence.elementLayout(), depth + 1));
            case StructLayout struct -> struct(struct, depth);
        };
        // A resized type overrides the bounds of any struct that it is put in, so resize only where it is needed.
        boolean exact = type.lowerBound() == 0 && type.extent() == layout.byteSize();
        return exact ? type : Datatype.resized(type, 0, layout.byteSize());
    }

    private static Datatype whole(String name, MemoryLayout layout) {
        return Datatype.value(name, layout.byteSize(), layout.byteAlignment());
    }

    private static Datatype struct(StructLayout struct, int depth) {
        List<Field> fields = new ArrayList<>();
        long offset = 0;
        for (MemoryLayout member : struct.memberLayouts()) {
            if (!(member instanceof PaddingLayout)) {
                fields.add(new Field(member.name().orElse(""), offset, convert(member, depth + 1)));
            }
            offset += member.byteSize();
        }
        return Datatype.struct(fields);
    }
}
