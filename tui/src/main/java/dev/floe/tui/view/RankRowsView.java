package dev.floe.tui.view;

import dev.floe.probes.model.ProcessState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One of the ranks' tables, with the rows of all the ranks that are shown. */
abstract class RankRowsView<T> extends ListView<RankRow<T>> {
    private final String title;
    private final Function<ProcessState, List<T>> table;

    /** The key tells the rows of one rank apart. */
    RankRowsView(Navigation place, String title, Function<ProcessState, List<T>> table, Function<T, Object> key) {
        super(place, row -> List.of(row.rank(), key.apply(row.item())), RankRow::rank);
        this.title = title;
        this.table = table;
    }

    @Override
    final String title() {
        return title;
    }

    @Override
    List<RankRow<T>> rows() {
        return RankRow.allOf(place, table);
    }

    boolean isNative() {
        return place.processes().stream().anyMatch(ProcessState::isNative);
    }

    /** Why a watched job shows no pool or cache. */
    Optional<String> whyNoneOfUcx() {
        return place.processes().stream()
                .flatMap(process -> process.libraries().stream())
                .findFirst()
                .flatMap(library -> library.whyPoolsAreUnread().or(library::whyUcxIsAbsent))
                .map(text -> Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".");
    }
}
