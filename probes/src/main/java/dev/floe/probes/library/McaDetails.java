package dev.floe.probes.library;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Adds what Open MPI knows and MPI_T cannot say: a variable's component, source, synonyms and deprecation. */
final class McaDetails {
    private static final int DUMP_PARSABLE = 1;

    private McaDetails() {}

    static Parameter add(Loaded mpi, int index, Parameter variable) {
        MemorySegment dump = Loaded.cell();
        if (mpi.callInt("mca_base_var_dump", index, dump, DUMP_PARSABLE) != 0) return variable;
        List<String> lines = new ArrayList<>();
        for (long at = dump.get(JAVA_LONG, 0); Loaded.pointer(at, 0) != 0; at += Long.BYTES)
            lines.add(Loaded.string(Loaded.pointer(at, 0)));
        List<Parameter> parsed = McaListing.parse(lines);
        if (parsed.isEmpty()) return variable;
        Parameter listed = parsed.getFirst();
        return new Parameter(
                variable.name(),
                listed.value(),
                listed.source().isEmpty() ? variable.source() : listed.source(),
                listed.type().isEmpty() ? variable.type() : listed.type(),
                variable.level(),
                variable.scope(),
                listed.framework(),
                listed.component(),
                variable.help(),
                variable.choices(),
                false,
                listed.deprecated(),
                listed.synonyms(),
                listed.synonymOf());
    }
}
