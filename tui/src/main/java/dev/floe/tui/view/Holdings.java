package dev.floe.tui.view;

import dev.floe.probes.model.Holding;
import dev.floe.probes.model.Site;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.List;

/** Writes out who holds a pool or a cache. */
final class Holdings {
    private static final int MAX_ROWS = 200;

    private Holdings() {}

    /** The largest of them, for a cell. */
    static Line first(List<Holding> holdings) {
        if (holdings.isEmpty()) return Line.EMPTY;
        Holding first = holdings.getFirst();
        return Line.of(first.count() + " " + new Site(first.what(), first.site()).describe())
                .plus(holdings.size() > 1 ? ", and others" : "", TextStyle.DIM);
    }

    static void table(String heading, List<Holding> holdings, TextPane pane) {
        if (holdings.isEmpty()) return;
        Columns<Holding> columns = new Columns<>();
        columns.number("COUNT", Holding::count, Formats::exact);
        columns.number("SIZE", Holding::bytes, Formats::bytes);
        if (holdings.stream().anyMatch(holding -> holding.oldestMillis() >= 0))
            columns.number("OLDEST", Holding::oldestMillis, Formats::age);
        columns.line(
                heading,
                holding -> Line.of(holding.what())
                        .plus(holding.site().isEmpty() ? "" : " at ")
                        .plus(Formats.withShortSites(holding.site()), TextStyle.ACCENT));
        pane.table(columns, holdings, MAX_ROWS);
    }
}
