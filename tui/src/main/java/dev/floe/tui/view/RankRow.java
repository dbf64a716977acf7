package dev.floe.tui.view;

import dev.floe.probes.model.ProcessState;
import java.util.List;
import java.util.function.Function;

/** A row of some rank's table. */
record RankRow<T>(ProcessState process, T item) {
    static <T> List<RankRow<T>> allOf(Navigation place, Function<ProcessState, List<T>> table) {
        return place.processes().stream()
                .flatMap(process -> table.apply(process).stream().map(item -> new RankRow<>(process, item)))
                .toList();
    }

    int rank() {
        return process.rank();
    }
}
