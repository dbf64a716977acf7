package dev.floe.cli.recording;

import dev.floe.engine.text.Text;
import dev.floe.recordings.report.Report;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The plots of a report's page. */
final class Plots {
    static final double MARGIN = 56;
    static final double LABELS = 20;
    static final double SMALL_WIDTH = 260;
    static final double SMALL_HEIGHT = 100;
    static final double TOP = 8;
    static final double BASE = TOP + SMALL_HEIGHT;
    static final double TIMELINE_WIDTH = 940;
    static final int MAX_BLOCKS = 64;
    static final int TICKS = 5;
    private static final int LABELLED_CELLS = 12;

    private Plots() {}

    /** What goes from one rank to another: an amount, in some number of messages or in none. */
    record Cell(int from, int to, long amount, long messages) {}

    static String traffic(List<Report.Traffic> cells) {
        return matrix(
                cells.stream()
                        .map(cell -> new Cell(cell.from(), cell.to(), cell.bytes(), cell.messages()))
                        .toList(),
                " to ",
                Text::bytes);
    }

    /** Of many ranks, neighbours share a row and a column. */
    static String matrix(List<Cell> cells, String relation, LongFunction<String> unit) {
        List<Integer> parties = cells.stream()
                .flatMap(cell -> Stream.of(cell.from(), cell.to()))
                .distinct()
                .sorted()
                .toList();
        int step = Math.ceilDiv(parties.size(), MAX_BLOCKS);
        int blocks = Math.ceilDiv(parties.size(), step);
        Map<Integer, Cell> sums = new TreeMap<>();
        for (Cell cell : cells) {
            int row = Collections.binarySearch(parties, cell.from()) / step;
            int column = Collections.binarySearch(parties, cell.to()) / step;
            sums.merge(
                    row * blocks + column,
                    new Cell(row, column, cell.amount(), cell.messages()),
                    (one, other) -> new Cell(row, column, one.amount + other.amount, one.messages + other.messages));
        }
        IntFunction<String> name = block -> step == 1
                ? ReportTables.peer(parties.get(block))
                : ReportTables.peer(parties.get(block * step)) + "-"
                        + parties.get(Math.min(parties.size(), (block + 1) * step) - 1);
        boolean labelled = blocks <= LABELLED_CELLS;
        double width = labelled ? 72 : 720.0 / blocks;
        double height = labelled ? 36 : width;
        long most = sums.values().stream().mapToLong(Cell::amount).max().orElse(0);
        Svg svg = new Svg(2 * MARGIN + width * blocks, LABELS + height * blocks);
        for (int i = 0; i < blocks; i += Math.ceilDiv(blocks, 2 * LABELLED_CELLS)) {
            svg.text("middle", MARGIN + width * (i + 0.5), 12, ReportTables.peer(parties.get(i * step)));
            svg.text("end", MARGIN - 6, LABELS + height * (i + 0.5) + 4, ReportTables.peer(parties.get(i * step)));
        }
        for (Cell cell : sums.values()) {
            double x = MARGIN + width * cell.to();
            double y = LABELS + height * cell.from();
            String tip = name.apply(cell.from()) + relation + name.apply(cell.to()) + ": "
                    + (cell.messages() == 0 ? "" : Text.count(cell.messages(), "message") + ", ")
                    + unit.apply(cell.amount());
            svg.box(
                    "main",
                    x,
                    y,
                    width - 1,
                    height - 1,
                    0.1 + 0.55 * Math.sqrt((double) cell.amount() / (double) Math.max(1, most)),
                    tip);
            if (labelled) svg.text("middle", x + width / 2, y + height / 2 + 4, unit.apply(cell.amount()));
        }
        return svg.toString();
    }

    /** One bar for each power of two. */
    static String histogram(List<Report.Bucket> buckets, LongFunction<String> unit) {
        int first = power(buckets.getFirst());
        int bars = power(buckets.getLast()) - first + 1;
        double width = SMALL_WIDTH / Math.max(bars, TICKS);
        long most = buckets.stream().mapToLong(Report.Bucket::count).max().orElseThrow();
        Svg svg = frame(Long.toString(most));
        for (Report.Bucket bucket : buckets) {
            double height = SMALL_HEIGHT * (double) bucket.count() / (double) most;
            svg.box(
                    "main",
                    MARGIN + width * (power(bucket) - first),
                    BASE - height,
                    width - 1,
                    height,
                    1,
                    bucket.count() + " from " + unit.apply(bucket.from()));
        }
        for (int bar = 0; bar < bars; bar += Math.ceilDiv(bars, TICKS - 1)) {
            svg.text(
                    "middle",
                    MARGIN + width * bar,
                    BASE + 14,
                    unit.apply(first + bar == 0 ? 0 : 1L << (first + bar - 1)));
        }
        return svg.toString();
    }

    private static int power(Report.Bucket bucket) {
        return Long.SIZE - Long.numberOfLeadingZeros(bucket.from());
    }

    static <T> String history(
            long nanos, List<T> points, ToLongFunction<T> time, ToLongFunction<T> solid, ToLongFunction<T> dashed) {
        long most = points.stream()
                .mapToLong(point -> Math.max(solid.applyAsLong(point), dashed.applyAsLong(point)))
                .max()
                .orElse(0);
        Svg svg = frame(Long.toString(most));
        Function<ToLongFunction<T>, double[]> path = value -> points.stream()
                .flatMapToDouble(point -> DoubleStream.of(
                        MARGIN + SMALL_WIDTH * (double) time.applyAsLong(point) / (double) Math.max(1, nanos),
                        BASE - SMALL_HEIGHT * (double) value.applyAsLong(point) / (double) Math.max(1, most)))
                .toArray();
        double[] line = path.apply(solid);
        svg.line(
                "area",
                DoubleStream.concat(DoubleStream.of(line), DoubleStream.of(line[line.length - 2], BASE, line[0], BASE))
                        .toArray());
        svg.line("dashed", path.apply(dashed));
        svg.line("solid", line);
        svg.text("end", MARGIN - 4, BASE, "0");
        svg.text("start", MARGIN, BASE + 14, "0");
        svg.text("end", MARGIN + SMALL_WIDTH, BASE + 14, Text.duration(nanos));
        return svg.toString();
    }

    static Svg frame(String most) {
        Svg svg = new Svg(MARGIN + SMALL_WIDTH + LABELS, BASE + LABELS);
        svg.line("axis", MARGIN, TOP, MARGIN, BASE, MARGIN + SMALL_WIDTH, BASE);
        svg.text("end", MARGIN - 4, TOP + 4, most);
        return svg;
    }
}
