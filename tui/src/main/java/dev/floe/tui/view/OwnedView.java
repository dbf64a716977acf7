package dev.floe.tui.view;

import dev.floe.probes.model.ProcessState;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;

/** One of the ranks' tables, with the rows of all the ranks that are shown. */
abstract class OwnedView<T> extends ListView<Owned<T>> {
    private final Function<ProcessState, List<T>> table;

    /** The key tells the rows of one rank apart. */
    OwnedView(Context context, Function<ProcessState, List<T>> table, Function<T, Object> key) {
        super(context, row -> List.of(row.rank(), key.apply(row.item())));
        this.table = table;
    }

    @Override
    List<Owned<T>> rows() {
        return Owned.allOf(context, table);
    }

    @Override
    public final OptionalInt selectedRank() {
        return grid.selection().stream().mapToInt(Owned::rank).findFirst();
    }
}
