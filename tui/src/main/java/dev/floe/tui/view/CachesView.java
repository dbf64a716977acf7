package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.CacheState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.RegionState;
import dev.floe.tui.draw.Column;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Ink;
import dev.floe.tui.draw.Line;
import java.util.ArrayList;
import java.util.List;

/** The registration caches, with a map of the selected one's regions. */
final class CachesView extends OwnedView<CacheState> {
    private static final int MAP_LINES = 3;

    CachesView(Context context) {
        super(context, ProcessState::caches, CacheState::name);
    }

    @Override
    String title() {
        return "Registration caches";
    }

    @Override
    List<Column<Owned<CacheState>>> columns() {
        return List.of(
                Owned.rankColumn(),
                Column.text("CACHE", row -> row.item().name()),
                Column.graph("HIT RATE", row -> row.item().hitRate(), (row, width) -> hitRate(row.item(), width)),
                Column.number("HITS", row -> row.item().hits(), Show::count),
                Column.number("MISSES", row -> row.item().misses(), Show::count),
                Column.number("EVICTED", row -> row.item().evictions(), Show::count, Ink.WARNING),
                Column.<Owned<CacheState>>number(
                                "INVALIDATED", row -> row.item().invalidations(), Show::count)
                        .from(100),
                Column.number("REGIONS", row -> row.item().regions(), Show::exact),
                Column.number("SIZE", row -> row.item().bytes(), Show::bytes));
    }

    private static Line hitRate(CacheState cache, int width) {
        String percent = cache.lookups() == 0 ? "-" : (int) (100 * cache.hitRate()) + "%";
        return Line.of(percent + " ")
                .fitRight(5)
                .plus(Graphs.gauge(
                        cache.hitRate(), 0, Math.max(0, width - 5), cache.hitRate() < 0.5 ? Ink.WARNING : Ink.GOOD));
    }

    @Override
    String nothing() {
        return whyNoneOfUcx().orElse("No registration cache has been made yet.");
    }

    @Override
    String name(Owned<CacheState> row) {
        return "Regions in " + row.item().name() + " of rank " + row.rank();
    }

    @Override
    List<Line> detail(Owned<CacheState> row, int width) {
        CacheState cache = row.item();
        List<RegionState> regions = row.process().regions().stream()
                .filter(region -> region.cache().equals(cache.name()))
                .toList();
        String filled = cache.regions() + " of " + Show.exact((double) cache.maxRegions()) + " regions, "
                + Text.bytes(cache.bytes()) + " of " + Show.bytes((double) cache.maxBytes());
        // The monitor counts regions, but does not list them.
        if (row.process().isNative()) return Show.fact("holds", filled, width);
        List<Line> lines = map(regions, width);
        lines.add(Line.of("█", Ink.GOOD)
                .plus(" in use  ", Ink.DIM)
                .plus("▒", Ink.ACCENT)
                .plus(" idle  · gap   " + filled, Ink.DIM));
        for (RegionState region : regions) {
            lines.add(Line.of("0x" + Long.toHexString(region.address()), ink(region))
                    .plus(Line.of(Text.bytes(region.length())).fitRight(10))
                    .plus("  " + Text.count(region.references(), "reference") + "  " + region.access() + "  ", Ink.DIM)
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
                line = cell < 0 ? line.plus("·", Ink.DIM) : line.plus(region.references() > 0 ? "█" : "▒", ink(region));
            }
            end = region.address() + region.length();
        }
        if (line.width() > 0) lines.add(line);
        return lines;
    }

    private static Ink ink(RegionState region) {
        return region.references() > 0 ? Ink.GOOD : Ink.ACCENT;
    }
}
