package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.CacheState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RegionState;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;

/** The registration caches, with a map of the selected one's regions. */
final class CachesView extends RankRowsView<CacheState> {
    private static final int MAP_LINES = 3;

    CachesView(Context context) {
        super(context, ProcessState::caches, CacheState::name);
    }

    @Override
    String title() {
        return "Registration caches";
    }

    @Override
    List<Column<RankRow<CacheState>>> columns() {
        return List.of(
                RankRow.rankColumn(),
                Column.text("CACHE", row -> row.item().name()),
                Column.graph("HIT RATE", row -> row.item().hitRate(), (row, width) -> hitRate(row.item(), width)),
                Column.number("HITS", row -> row.item().hits(), Formats::count),
                Column.number("MISSES", row -> row.item().misses(), Formats::count),
                Column.number("EVICTED", row -> row.item().evictions(), Formats::count, TextStyle.WARNING),
                Column.<RankRow<CacheState>>number(
                                "INVALIDATED", row -> row.item().invalidations(), Formats::count)
                        .from(100),
                Column.number("REGIONS", row -> row.item().regions(), Formats::exact),
                Column.number("SIZE", row -> row.item().bytes(), Formats::bytes));
    }

    private static Line hitRate(CacheState cache, int width) {
        String percent = cache.lookups() == 0 ? "-" : (int) (100 * cache.hitRate()) + "%";
        return Line.of(percent + " ")
                .fitRight(5)
                .plus(Graphs.gauge(
                        cache.hitRate(),
                        0,
                        Math.max(0, width - 5),
                        cache.hitRate() < 0.5 ? TextStyle.WARNING : TextStyle.GOOD));
    }

    @Override
    String nothing() {
        return whyNoneOfUcx().orElse("No registration cache has been made yet.");
    }

    @Override
    String name(RankRow<CacheState> row) {
        return "Regions in " + row.item().name() + " of rank " + row.rank();
    }

    @Override
    List<Line> detail(RankRow<CacheState> row, int width) {
        CacheState cache = row.item();
        List<RegionState> regions = row.process().regions().stream()
                .filter(region -> region.cache().equals(cache.name()))
                .toList();
        String filled = cache.regions() + " of " + Formats.exact((double) cache.maxRegions()) + " regions, "
                + Text.bytes(cache.bytes()) + " of " + Formats.bytes((double) cache.maxBytes());
        // The monitor counts regions, but does not list them.
        if (row.process().isNative()) return Formats.fact("holds", filled, width);
        List<Line> lines = map(regions, width);
        lines.add(Line.of("█", TextStyle.GOOD)
                .plus(" in use  ", TextStyle.DIM)
                .plus("▒", TextStyle.ACCENT)
                .plus(" idle  · gap   " + filled, TextStyle.DIM));
        for (RegionState region : regions) {
            lines.add(Line.of("0x" + Long.toHexString(region.address()), style(region))
                    .plus(Line.of(Text.bytes(region.length())).fitRight(10))
                    .plus(
                            "  " + Text.count(region.references(), "reference") + "  " + region.access() + "  ",
                            TextStyle.DIM)
                    .plus(region.name()));
        }
        return lines;
    }

    /** The regions in the order of their addresses and to scale. A gap takes one cell, since most are vast. */
    private static List<Line> map(List<RegionState> regions, int width) {
        double total =
                Math.max(1, regions.stream().mapToDouble(RegionState::length).sum());
        int cells = Math.max(0, Math.min(MAP_LINES, 1 + regions.size() * 4 / width) * width - 2 * regions.size());
        List<Line> lines = new ArrayList<>();
        Line line = Line.EMPTY;
        long end = regions.isEmpty() ? 0 : regions.getFirst().address();
        for (RegionState region : regions) {
            int length = 1 + Math.clamp((long) (cells * (region.length() / total)), 0, cells);
            for (int cell = region.address() > end ? -1 : 0; cell < length; cell++) {
                if (line.width() == width) {
                    lines.add(line);
                    line = Line.EMPTY;
                }
                line = cell < 0
                        ? line.plus("·", TextStyle.DIM)
                        : line.plus(region.references() > 0 ? "█" : "▒", style(region));
            }
            end = region.address() + region.length();
        }
        if (line.width() > 0) lines.add(line);
        return lines;
    }

    private static TextStyle style(RegionState region) {
        return region.references() > 0 ? TextStyle.GOOD : TextStyle.ACCENT;
    }
}
