package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Leak;
import dev.floe.probes.model.PoolState;
import dev.floe.probes.model.ProcessState;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;

/** The memory pools. */
final class PoolsView extends RankRowsView<PoolState> {
    PoolsView(Context context) {
        super(context, ProcessState::pools, pool -> List.of(pool.name(), pool.owner(), pool.elementBytes()));
    }

    @Override
    String title() {
        return "Pools";
    }

    @Override
    List<Column<RankRow<PoolState>>> columns() {
        return List.of(
                RankRow.rankColumn(),
                Column.text("POOL", row -> row.item().name()),
                Column.text("OWNER", row -> row.item().owner()),
                Column.graph("USE", row -> row.item().share(), (row, width) -> gauge(row.item(), width)),
                Column.number("IN USE", row -> row.item().inUse(), Formats::exact),
                Column.number("PEAK", row -> row.item().peak(), Formats::exact),
                Column.number("CAPACITY", row -> row.item().capacity(), Formats::exact),
                Column.<RankRow<PoolState>>number("LIMIT", row -> row.item().limit(), Formats::exact)
                        .from(100),
                Column.<RankRow<PoolState>>number("ELEMENT", row -> row.item().elementBytes(), Formats::bytes)
                        .from(120),
                isNative()
                        ? Column.number("CHUNKS", row -> row.item().chunks(), Formats::exact)
                        : Column.number("REFUSED", row -> row.item().exhausted(), Formats::count, TextStyle.BAD));
    }

    private static Line gauge(PoolState pool, int width) {
        return Graphs.gauge(pool.share(), pool.peakShare(), width, pool.isAtLimit() ? TextStyle.BAD : TextStyle.GOOD);
    }

    @Override
    String nothing() {
        return whyNoneOfUcx().orElse("No pool has been made yet.");
    }

    @Override
    String name(RankRow<PoolState> row) {
        return "Pool " + row.item().name() + " of rank " + row.rank();
    }

    @Override
    List<Line> detail(RankRow<PoolState> row, int width) {
        PoolState pool = row.item();
        List<Line> lines = new ArrayList<>(List.of(gauge(pool, width)));
        if (pool.inUse() < 0) return Formats.fact("in use", whyNoneOfUcx().orElse("not counted"), width);
        for (Leak leak : Leak.allOf(row.process())) {
            if (pool.leaked() > 0 && leak.pool().equals(pool.name()))
                lines.addAll(Formats.fact("leak", leak.describe(), width));
        }
        lines.addAll(Formats.fact(
                "in use", pool.inUse() + " of " + pool.capacity() + ", and " + pool.peak() + " at the peak", width));
        lines.addAll(Formats.fact(
                "elements",
                Text.bytes(pool.elementBytes()) + " each, in " + Text.count(pool.chunks(), "chunk"),
                width));
        lines.addAll(Formats.fact(
                "limit",
                Formats.exact((double) pool.limit()) + (pool.isAtLimit() ? ", which it has reached" : ""),
                width));
        if (pool.exhausted() >= 0) lines.addAll(Formats.fact("refused", Text.count(pool.exhausted(), "time"), width));
        lines.addAll(Formats.fact("owner", pool.owner(), width));
        return lines;
    }
}
