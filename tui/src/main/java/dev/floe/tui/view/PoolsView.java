package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Leak;
import dev.floe.probes.model.PoolState;
import dev.floe.probes.model.ProcessState;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Ink;
import dev.floe.tui.draw.Line;
import java.util.ArrayList;
import java.util.List;

/** The memory pools. */
final class PoolsView extends OwnedView<PoolState> {
    PoolsView(Context context) {
        super(context, ProcessState::pools, pool -> List.of(pool.name(), pool.owner(), pool.elementBytes()));
    }

    @Override
    String title() {
        return "Pools";
    }

    @Override
    List<Column<Owned<PoolState>>> columns() {
        return List.of(
                Owned.rankColumn(),
                Column.text("POOL", row -> row.item().name()),
                Column.text("OWNER", row -> row.item().owner()),
                Column.graph("USE", row -> row.item().share(), (row, width) -> gauge(row.item(), width)),
                Column.number("IN USE", row -> row.item().inUse(), Show::exact),
                Column.number("PEAK", row -> row.item().peak(), Show::exact),
                Column.number("CAPACITY", row -> row.item().capacity(), Show::exact),
                Column.<Owned<PoolState>>number("LIMIT", row -> row.item().limit(), Show::exact)
                        .from(100),
                Column.<Owned<PoolState>>number("ELEMENT", row -> row.item().elementBytes(), Show::bytes)
                        .from(120),
                isNative()
                        ? Column.number("CHUNKS", row -> row.item().chunks(), Show::exact)
                        : Column.number("REFUSED", row -> row.item().exhausted(), Show::count, Ink.BAD));
    }

    private static Line gauge(PoolState pool, int width) {
        return Graphs.gauge(pool.share(), pool.peakShare(), width, pool.isAtLimit() ? Ink.BAD : Ink.GOOD);
    }

    @Override
    String nothing() {
        return whyNoneOfUcx().orElse("No pool has been made yet.");
    }

    @Override
    String name(Owned<PoolState> row) {
        return "Pool " + row.item().name() + " of rank " + row.rank();
    }

    @Override
    List<Line> detail(Owned<PoolState> row, int width) {
        PoolState pool = row.item();
        List<Line> lines = new ArrayList<>(List.of(gauge(pool, width)));
        if (pool.inUse() < 0) return Show.fact("in use", whyNoneOfUcx().orElse("not counted"), width);
        for (Leak leak : Leak.allOf(row.process())) {
            if (pool.leaked() > 0 && leak.pool().equals(pool.name()))
                lines.addAll(Show.fact("leak", leak.describe(), width));
        }
        lines.addAll(Show.fact(
                "in use", pool.inUse() + " of " + pool.capacity() + ", and " + pool.peak() + " at the peak", width));
        lines.addAll(Show.fact(
                "elements",
                Text.bytes(pool.elementBytes()) + " each, in " + Text.count(pool.chunks(), "chunk"),
                width));
        lines.addAll(Show.fact(
                "limit",
                Show.exact((double) pool.limit()) + (pool.isAtLimit() ? ", which it has reached" : ""),
                width));
        if (pool.exhausted() >= 0) lines.addAll(Show.fact("refused", Text.count(pool.exhausted(), "time"), width));
        lines.addAll(Show.fact("owner", pool.owner(), width));
        return lines;
    }
}
