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

    /** One variable, as the given function of Open MPI or PMIx describes it. */
    static Optional<Parameter> dump(CLibrary library, String function, int index) {
        MemorySegment dump = CLibrary.cell();
        if (library.callInt(function, index, dump, DUMP_PARSABLE) != 0) return Optional.empty();
        List<String> lines = new ArrayList<>();
        for (long at = dump.get(JAVA_LONG, 0); CLibrary.pointer(at, 0) != 0; at += Long.BYTES)
            lines.add(CLibrary.string(CLibrary.pointer(at, 0)));
        return McaListing.parse(lines).stream().findFirst();
    }

    static Parameter add(CLibrary mpi, int index, Parameter variable) {
        Parameter listed = dump(mpi, "mca_base_var_dump", index).orElse(null);
        if (listed == null) return variable;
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
