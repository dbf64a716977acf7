package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.CacheHistory;
import dev.floe.probes.model.CacheState;
import dev.floe.probes.model.Holding;
import dev.floe.probes.model.RegionState;
import dev.floe.probes.model.Series;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.List;

/** The registration caches, with the selected one's past, its holders and a map of its regions. */
final class CachesView extends RankRowsView<CacheHistory> {
    private static final int MAP_LINES = 3;
    private static final int MAX_REGIONS = 1000;

    CachesView(Navigation place) {
        super(place, "Registration caches", process -> place.history(process).caches(), CacheHistory::key);
    }

    private static CacheState cache(RankRow<CacheHistory> row) {
        return row.item().cache();
    }

    @Override
    void addColumns(Columns<RankRow<CacheHistory>> columns) {
        columns.id("RANK", RankRow::rank, "-");
        columns.text("CACHE", row -> cache(row).name());
        columns.figure("HIT RATE", row -> cache(row).hitRate(), row -> hitRate(cache(row)));
        columns.number("REGIONS", row -> cache(row).regions(), Formats::exact).from(100);
        columns.number("SIZE", row -> cache(row).bytes(), Formats::bytes);
        columns.number("PEAK", row -> row.item().peakBytes(), Formats::bytes);
        columns.number("LIMIT", row -> cache(row).maxBytes(), Formats::bytes);
        if (place.isLive()) Formats.addGrowth(columns, row -> row.item().growth(), Formats::bytes);
        if (place.drawsHistory())
            columns.history(row -> cache(row).bytes(), row -> row.item().bytes().values(), TextStyle.GOOD);
        columns.number("HITS", row -> cache(row).hits(), Formats::count).from(120);
        columns.number("MISSES", row -> cache(row).misses(), Formats::count).from(120);
        columns.number("EVICTED", row -> cache(row).evictions(), Formats::count, TextStyle.WARNING)
                .from(100);
        columns.number("INVALIDATED", row -> cache(row).invalidations(), Formats::count)
                .from(place.drawsHistory() ? 140 : 100);
    }

    private static Line hitRate(CacheState cache) {
        if (cache.lookups() == 0) return Line.of("-", TextStyle.DIM);
        return Line.of(Formats.percent(cache.hitRate()), cache.hitRate() < 0.5 ? TextStyle.WARNING : TextStyle.GOOD);
    }

    @Override
    String nothing() {
        return whyNoneOfUcx().orElse("No registration cache has been made yet.");
    }

    @Override
    String name(RankRow<CacheHistory> row) {
        return "Cache " + cache(row).name() + " of rank " + row.rank();
    }

    @Override
    List<Chart> charts(RankRow<CacheHistory> row) {
        Series times = place.history(row.process()).times();
        return List.of(
                Chart.of("Size", row.item().bytes(), times, Formats::bytes, TextStyle.GOOD),
                Chart.of("Misses", row.item().misses(), times, Formats::rate, TextStyle.WARNING),
                Chart.of("Hits", row.item().hits(), times, Formats::rate, TextStyle.ACCENT));
    }

    @Override
    void detail(RankRow<CacheHistory> row, TextPane pane) {
        CacheState cache = cache(row);
        pane.fact(
                "holds",
                Formats.bytes((double) cache.bytes()) + " in " + Text.count(cache.regions(), "region")
                        + (cache.peakBytes() < 0 ? "; the most that top has seen is " : "; its peak is ")
                        + Formats.bytes((double) row.item().peakBytes()));
        pane.fact("limit", limit(cache));
        pane.fact(
                "growth",
                Formats.growth(row.item().growth(), Formats::bytes, row.item().millisToLimit()));
        pane.fact(
                "lookups",
                cache.hits() + " hit, " + cache.misses() + " missed; " + Text.count(cache.evictions(), "region")
                        + " evicted, " + cache.invalidations() + " invalidated");
        List<Holding> holdings = Holding.of(row.process(), cache);
        if (cache.regions() == 0) {
            pane.fact("held by", "nobody now");
        } else if (!row.process().isNative()) {
            Holdings.table("HELD BY", holdings, pane);
            regions(row, pane);
        } else if (holdings.isEmpty()) {
            pane.fact("held by", "UCX does not say, and no large transfer is pending");
        } else {
            Holdings.table("PENDING TRANSFERS THAT MAY USE IT", holdings, pane);
        }
    }

    private static String limit(CacheState cache) {
        List<String> limits = new ArrayList<>();
        if (cache.maxBytes() < Long.MAX_VALUE) limits.add(Formats.bytes((double) cache.maxBytes()));
        if (cache.maxRegions() < Integer.MAX_VALUE) limits.add(Text.count(cache.maxRegions(), "region"));
        return limits.isEmpty() ? "none" : String.join(" or ", limits);
    }

    private static void regions(RankRow<CacheHistory> row, TextPane pane) {
        List<RegionState> regions = row.process().regions().stream()
                .filter(region -> region.cache().equals(cache(row).name()))
                .toList();
        pane.add(Line.EMPTY);
        pane.add(Line.of("REGIONS BY ADDRESS  ", TextStyle.BOLD)
                .plus("█", TextStyle.GOOD)
                .plus(" in use  ", TextStyle.DIM)
                .plus("▒", TextStyle.ACCENT)
                .plus(" idle  · gap", TextStyle.DIM));
        map(regions, pane);
        for (RegionState region : regions.subList(0, Math.min(MAX_REGIONS, regions.size()))) {
            pane.add(Line.of("0x" + Long.toHexString(region.address()), style(region))
                    .plus(Line.of(Text.bytes(region.length())).fitRight(10))
                    .plus(
                            "  " + Text.count(region.references(), "reference") + "  " + region.access() + "  ",
                            TextStyle.DIM)
                    .plus(region.name()));
        }
        pane.leftOut(regions.size() - MAX_REGIONS);
    }

    /** The regions in the order of their addresses and to scale. A gap takes one cell, since most are vast. */
    private static void map(List<RegionState> regions, TextPane pane) {
        int width = pane.width();
        double total =
                Math.max(1, regions.stream().mapToDouble(RegionState::length).sum());
        int cells = Math.max(0, Math.min(MAP_LINES, 1 + regions.size() * 4 / width) * width - 2 * regions.size());
        Line line = Line.EMPTY;
        long end = regions.isEmpty() ? 0 : regions.getFirst().address();
        for (RegionState region : regions) {
            int length = 1 + Math.clamp((long) (cells * (region.length() / total)), 0, cells);
            for (int cell = region.address() > end ? -1 : 0; cell < length; cell++) {
                if (line.width() == width) {
                    pane.add(line);
                    line = Line.EMPTY;
                }
                line = cell < 0
                        ? line.plus("·", TextStyle.DIM)
                        : line.plus(region.references() > 0 ? "█" : "▒", style(region));
            }
            end = region.address() + region.length();
        }
        if (line.width() > 0) pane.add(line);
    }

    private static TextStyle style(RegionState region) {
        return region.references() > 0 ? TextStyle.GOOD : TextStyle.ACCENT;
    }
}
