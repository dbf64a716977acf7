package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.Holding;
import dev.floe.probes.model.PoolHistory;
import dev.floe.probes.model.PoolState;
import dev.floe.probes.model.Series;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.Comparator;
import java.util.List;

/** The memory pools, with the selected one's past and its holders. */
final class PoolsView extends RankRowsView<PoolHistory> {
    private static final int GAUGE_WIDTH = 16;

    PoolsView(Navigation place) {
        super(place, "Pools", process -> place.history(process).pools(), PoolHistory::key);
    }

    // Most pools are hardly used. Ordered by their peaks, the others come first and seldom change places.
    @Override
    List<RankRow<PoolHistory>> rows() {
        return super.rows().stream()
                .sorted(Comparator.comparingLong(row -> -pool(row).peak()))
                .toList();
    }

    private static PoolState pool(RankRow<PoolHistory> row) {
        return row.item().pool();
    }

    @Override
    void addColumns(Columns<RankRow<PoolHistory>> columns) {
        boolean severalWorkers =
                place.processes().stream().anyMatch(process -> process.workers().size() > 1);
        columns.id("RANK", RankRow::rank, "-");
        columns.line("POOL", row -> Line.of(pool(row).name(), style(row)));
        columns.text("OWNER", row -> pool(row).owner()).from(severalWorkers ? 0 : 150);
        columns.number("IN USE", row -> pool(row).inUse(), Formats::exact);
        columns.number("PEAK", row -> pool(row).peak(), Formats::exact);
        columns.number("CAPACITY", row -> pool(row).capacity(), Formats::exact).from(severalWorkers ? 100 : 0);
        columns.number("LIMIT", row -> pool(row).limit(), Formats::exact);
        if (place.isLive()) Formats.addGrowth(columns, row -> row.item().growth(), Formats::count);
        if (place.drawsHistory())
            columns.history(row -> pool(row).share(), row -> row.item().inUse().values(), TextStyle.GOOD);
        columns.number("MEMORY", row -> bytes(pool(row)), Formats::bytes).from(place.drawsHistory() ? 140 : 100);
        if (isNative()) columns.number("CHUNKS", row -> pool(row).chunks(), Formats::exact);
        else columns.number("REFUSED", row -> pool(row).exhausted(), Formats::count, TextStyle.BAD);
        columns.from(100);
        columns.line("HELD BY", row -> Holdings.first(holdings(row))).from(120);
    }

    private static TextStyle style(RankRow<PoolHistory> row) {
        if (pool(row).isAtLimit() || pool(row).leaked() > 0) return TextStyle.BAD;
        return pool(row).peak() == 0 ? TextStyle.DIM : TextStyle.PLAIN;
    }

    private static double bytes(PoolState pool) {
        return pool.capacity() < 0 ? -1 : (double) pool.capacity() * pool.elementBytes();
    }

    private static List<Holding> holdings(RankRow<PoolHistory> row) {
        return Holding.of(row.process(), pool(row));
    }

    @Override
    String nothing() {
        return whyNoneOfUcx().orElse("No pool has been made yet.");
    }

    @Override
    String name(RankRow<PoolHistory> row) {
        String owner = pool(row).owner();
        return "Pool " + pool(row).name() + " of rank " + row.rank() + (owner.isEmpty() ? "" : ", " + owner);
    }

    @Override
    List<Chart> charts(RankRow<PoolHistory> row) {
        Series times = place.history(row.process()).times();
        return List.of(
                Chart.of("In use", row.item().inUse(), times, Formats::count, TextStyle.GOOD),
                Chart.of("Capacity", row.item().capacity(), times, Formats::count, TextStyle.ACCENT));
    }

    @Override
    void detail(RankRow<PoolHistory> row, TextPane pane) {
        PoolState pool = pool(row);
        if (pool.inUse() < 0) {
            String why =
                    whyNoneOfUcx().orElse("Not counted: it has not been read yet, or has over a million elements.");
            pane.fact("in use", why);
            return;
        }
        Line gauge = Graphs.gauge(
                pool.share(), pool.peakShare(), GAUGE_WIDTH, pool.isAtLimit() ? TextStyle.BAD : TextStyle.GOOD);
        pane.fact(
                "in use",
                gauge.plus(" " + pool.inUse() + " of " + pool.capacity() + ", and " + pool.peak() + " at the peak"));
        if (pool.leaked() > 0) pane.fact("leak", Text.count(pool.leaked(), "object") + " not returned at its close");
        pane.fact("limit", limit(pool));
        pane.fact(
                "growth",
                Formats.growth(row.item().growth(), Formats::exact, row.item().millisToLimit()));
        pane.fact("memory", memory(row.item()));
        if (pool.inUse() == 0) pane.fact("held by", pool.peak() == 0 ? "nobody so far" : "nobody now");
        else holders(row, pane);
    }

    private static String limit(PoolState pool) {
        if (pool.limit() >= Integer.MAX_VALUE) return "none";
        return Text.count(pool.limit(), "element")
                + (pool.isAtLimit() ? ", which it has reached" : "")
                + (pool.exhausted() > 0 ? "; it has refused " + Text.count(pool.exhausted(), "request") : "");
    }

    private static String memory(PoolHistory history) {
        PoolState pool = history.pool();
        double before = history.capacity().first();
        return Formats.bytes(bytes(pool)) + " in " + Text.count(pool.chunks(), "chunk") + ", "
                + Text.bytes(pool.elementBytes()) + " an element"
                + (before >= 0 && before < (double) pool.capacity()
                        ? "; grown from " + Formats.bytes(before * (double) pool.elementBytes())
                        : "");
    }

    private static void holders(RankRow<PoolHistory> row, TextPane pane) {
        PoolState pool = pool(row);
        List<Holding> holdings = holdings(row);
        Holding.Evidence evidence = Holding.evidenceFor(row.process(), pool);
        Holdings.table(evidence == Holding.Evidence.LISTED ? "HELD BY" : "LIKELY HELD BY", holdings, pane);
        long rest = pool.inUse() - holdings.stream().mapToLong(Holding::count).sum();
        if (rest <= 0) return;
        String who = row.process().isNative()
                ? "UCX or the MPI library itself, as far as is known"
                : evidence == Holding.Evidence.LISTED
                        ? "messages that the state file does not list"
                        : "code that the pool does not record";
        pane.fact(holdings.isEmpty() ? "held by" : rest + " more", who);
    }
}
