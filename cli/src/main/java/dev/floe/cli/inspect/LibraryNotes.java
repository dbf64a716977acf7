package dev.floe.cli.inspect;

import dev.floe.engine.schema.LibrarySchema;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.LibraryState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says where a section of {@code floe inspect} shows less of a watched rank than it might. */
final class LibraryNotes {
    private LibraryNotes() {}

    /** @param section empty for the overview */
    static List<String> of(List<ProcessState> processes, String section) {
        Map<String, List<Integer>> ranks = new LinkedHashMap<>();
        for (ProcessState process : processes) {
            for (String note : notesOn(process, section))
                ranks.computeIfAbsent(note, _ -> new ArrayList<>()).add(process.rank());
        }
        return ranks.entrySet().stream()
                .map(each -> Text.ranks(each.getValue()) + ": " + each.getKey())
                .toList();
    }

    private static List<String> notesOn(ProcessState process, String section) {
        LibraryState library = process.libraries().orElse(null);
        if (library == null) return List.of();
        List<String> notes = new ArrayList<>();
        boolean aboutUcx = Set.of("pools", "caches", "leaks").contains(section);
        boolean unknown = library.pools() == LibrarySchema.Pools.UNKNOWN_VERSION;
        if (aboutUcx || section.isEmpty() || (unknown && section.equals("vars")))
            library.whyPoolsAreUnread().ifPresent(notes::add);
        if (notes.isEmpty() && aboutUcx && process.pools().isEmpty())
            library.whyUcxIsAbsent().ifPresent(notes::add);
        if (Set.of("vars", "differences").contains(section) && !process.listsVariables()) {
            String cause = process.phase() == Phase.RUNNING
                    ? "did not answer"
                    : "is " + process.phase().label();
            notes.add("only what the environment, the program or 'floe set' has set is known, since the process "
                    + cause);
        }
        if (library.isWithoutMpi() && Set.of("", "endpoints", "traffic").contains(section))
            notes.add("what a UCP program receives is not counted");
        return notes;
    }
}
