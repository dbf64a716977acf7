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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says where a section of {@code floe inspect} shows less of a watched rank than it might. */
final class LibraryNotes {
    private LibraryNotes() {}

    /** @param section empty for the overview */
    static List<String> of(List<ProcessState> processes, String section) {
        Map<String, List<Integer>> ranks = new LinkedHashMap<>();
        for (ProcessState process : processes) {
            process.libraries().stream()
                    .flatMap(library -> Stream.of(
                                    onPools(process, library, section),
                                    onVariables(process, section),
                                    onEndpoints(library, section))
                            .flatMap(Optional::stream))
                    .forEach(note ->
                            ranks.computeIfAbsent(note, _ -> new ArrayList<>()).add(process.rank()));
        }
        return ranks.entrySet().stream()
                .map(each -> Text.ranks(each.getValue()) + ": " + each.getKey())
                .toList();
    }

    private static Optional<String> onPools(ProcessState process, LibraryState library, String section) {
        boolean aboutUcx = Set.of("pools", "caches", "leaks").contains(section);
        boolean unknown = library.pools() == LibrarySchema.Pools.UNKNOWN_VERSION;
        if (!aboutUcx && !section.isEmpty() && !(unknown && section.equals("vars"))) return Optional.empty();
        return library.whyPoolsAreUnread()
                .or(() -> library.whyUcxIsAbsent()
                        .filter(_ -> aboutUcx && process.pools().isEmpty()));
    }

    private static Optional<String> onEndpoints(LibraryState library, String section) {
        if (!library.isWithoutMpi() || !Set.of("", "endpoints", "traffic").contains(section)) return Optional.empty();
        return Optional.of("what a UCP program receives is not counted");
    }

    private static Optional<String> onVariables(ProcessState process, String section) {
        if (!Set.of("vars", "differences").contains(section) || process.listsVariables()) return Optional.empty();
        String cause = process.phase() == Phase.RUNNING
                ? "did not answer"
                : "is " + process.phase().label();
        return Optional.of(
                "only what the environment, the program or 'floe set' has set is known, since the process " + cause);
    }
}
