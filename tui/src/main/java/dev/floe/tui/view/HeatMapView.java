package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Rates;
import dev.floe.probes.model.Traffic;
import dev.floe.probes.model.Trend;
import dev.floe.tui.draw.Box;
import dev.floe.tui.draw.Graphs;
import dev.floe.tui.draw.Keys;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Who sends how much to whom, as a heat map. When the ranks outnumber the lines, a cell holds several. */
final class HeatMapView extends View {
    /** Each level of heat holds this many times more than the one below. */
    private static final double STEP = 4;

    private static final int WIDEST_CELL = 16;
    private static final int LINES_AROUND_MAP = 6;

    private enum Measure {
        BYTE_RATE("Bytes per second"),
        MESSAGE_RATE("Messages per second"),
        BYTES("Bytes since the start"),
        MESSAGES("Messages since the start");

        private final String title;

        Measure(String title) {
            this.title = title;
        }

        double of(Traffic traffic, Rates rates) {
            return switch (this) {
                case BYTE_RATE -> rates.bytesSent();
                case MESSAGE_RATE -> rates.messagesSent();
                case BYTES -> (double) traffic.bytesSent();
                case MESSAGES -> (double) traffic.messagesSent();
            };
        }

        String show(double value) {
            return this == BYTE_RATE || this == BYTES ? Formats.bytes(value) : Formats.count(value);
        }
    }

    private final Navigation place;
    private final boolean hasCursor;
    private Measure measure;
    private int sender;
    private int receiver;
    private int span = 1;
    private boolean clicked;

    /** The sums of square groups of {@code span} ranks, by sender and receiver. */
    private double[][] sums = {};

    private double peak;
    /** Without a cursor it is a pane of another view. */
    HeatMapView(Navigation place, boolean hasCursor) {
        this.place = place;
        this.hasCursor = hasCursor;
        measure = firstMeasure(place.watched().trend());
        sender = place.rank().orElse(0);
        receiver = (sender + 1) % size();
    }

    /** The first that has something to show. */
    private static Measure firstMeasure(Trend trend) {
        if (trend.rates().bytesSent() > 0) return Measure.BYTE_RATE;
        if (trend.rates().messagesSent() > 0) return Measure.MESSAGE_RATE;
        return trend.job().traffic().bytesSent() > 0 ? Measure.BYTES : Measure.MESSAGES;
    }

    private int size() {
        return place.watched().job().size();
    }

    @Override
    public List<Line> draw(int width, int height) {
        int margin = Integer.toString(size() - 1).length() + 2;
        int columns = width - Box.SIDES - margin;
        int rows = Math.max(1, height - LINES_AROUND_MAP + (hasCursor ? 0 : 1));
        span = Math.ceilDiv(size(), Math.max(1, Math.min(rows, columns / 2)));
        int count = Math.ceilDiv(size(), span);
        sumUp(count);
        int cellWidth = Math.clamp(columns / count, 1, WIDEST_CELL);
        int cellHeight = place.isInteractive() ? Math.clamp(rows / count, 1, Math.max(1, cellWidth / 3)) : 1;
        List<Line> lines =
                new ArrayList<>(List.of(Line.spaces(margin, TextStyle.PLAIN).plus(receivers(count, cellWidth))));
        for (int row = 0; row < count; row++) {
            for (int part = 0; part < cellHeight; part++) {
                boolean middle = part == (cellHeight - 1) / 2;
                Line line = Line.of(
                                middle ? row * span + " " : "",
                                hasCursor && row == sender / span ? TextStyle.TITLE : TextStyle.DIM)
                        .fitRight(margin);
                for (int column = 0; column < count; column++)
                    line = line.plus(clickable(cell(row, column, middle, cellWidth), row, column));
                lines.add(line);
            }
        }
        lines.add(Line.EMPTY);
        lines.add(legend());
        if (hasCursor) lines.add(selection());
        return Box.of(measure.title, "rows send, columns receive", lines, width, height);
    }

    private Line clickable(Line cell, int row, int column) {
        if (!hasCursor) return cell;
        return cell.onClick(() -> {
            if (clicked && row == sender / span && column == receiver / span) press("Enter");
            sender = row * span;
            receiver = column * span;
            clicked = true;
        });
    }

    private void sumUp(int count) {
        Trend trend = place.watched().trend();
        sums = new double[count][count];
        for (ProcessState process : trend.job().processes()) {
            if (process.rank() < 0 || process.rank() >= size()) continue;
            Map<Integer, Rates> rates = trend.ratesByPeer(process);
            process.endpointsByRank()
                    .subMap(0, size())
                    .forEach((peer, endpoint) -> sums[process.rank() / span][peer / span] +=
                            measure.of(endpoint.traffic(), rates.getOrDefault(peer, Rates.NONE)));
        }
        peak = Arrays.stream(sums).flatMapToDouble(Arrays::stream).max().orElse(0);
    }

    private Line receivers(int count, int cellWidth) {
        int every = Math.ceilDiv(Integer.toString(size() - 1).length() + 1, cellWidth);
        Line line = Line.EMPTY;
        for (int column = 0; column < count; column += every) {
            String label = " ".repeat(Math.max(0, (cellWidth - 2) / 2)) + column * span;
            line = line.plus(Line.of(label, hasCursor && column == receiver / span ? TextStyle.TITLE : TextStyle.DIM)
                    .fit(every * cellWidth));
        }
        return line;
    }

    private Line cell(int row, int column, boolean middle, int width) {
        double value = sums[row][column];
        boolean selected = middle && hasCursor && row == sender / span && column == receiver / span;
        String figure = value > 0 && middle && width >= 6 ? measure.show(value) : "";
        if (width < 11) figure = figure.replace(" ", "").replace("iB", "");
        String label = !selected ? figure : figure.length() + 2 <= width ? "[" + figure + "]" : figure;
        if (value > 0) {
            int level = Graphs.HEAT_LEVELS - 1 - (int) (Math.log(peak / value) / Math.log(STEP));
            return Graphs.heat(Math.max(0, level), label, width > 9 ? width - 1 : width)
                    .fit(width);
        }
        Line empty = selected ? Line.of("[]", TextStyle.TITLE) : Line.of(middle ? "·" : "", TextStyle.BORDER);
        return Line.spaces((width - 2) / 2, TextStyle.PLAIN).plus(empty).fit(width);
    }

    private Line legend() {
        if (peak == 0) return Line.of(withoutRankTraffic(), TextStyle.DIM);
        Line line = Line.of("up to ", TextStyle.DIM);
        for (int level = 0; level < Graphs.HEAT_LEVELS; level++) {
            double bound = peak / Math.pow(STEP, Graphs.HEAT_LEVELS - 1 - level);
            line = line.plus(Graphs.heat(level, "", 2)).plus(" " + measure.show(bound) + "  ", TextStyle.DIM);
        }
        return line;
    }

    private String withoutRankTraffic() {
        if (place.watched().job().isUnwatched())
            return "It runs without 'floe watch', so its messages are not counted.";
        boolean isRate = measure == Measure.BYTE_RATE || measure == Measure.MESSAGE_RATE;
        if (isRate) return "Nothing passed between ranks just now." + (hasCursor ? " 'm' shows the totals." : "");
        return measure == Measure.BYTES ? "No data has passed between ranks." : "No rank has sent to a rank.";
    }

    private Line selection() {
        Line line = Line.of(group(sender) + " → " + group(receiver) + "  ", TextStyle.BOLD)
                .plus(measure.show(sums[sender / span][receiver / span]), TextStyle.ACCENT);
        EndpointState endpoint = place.watched()
                .job()
                .rank(sender)
                .map(process -> process.endpointsByRank().get(receiver))
                .orElse(null);
        if (span > 1 || endpoint == null) return line;
        Traffic traffic = endpoint.traffic();
        return line.plus(
                "  by " + endpoint.transport() + "; in all "
                        + Formats.traffic(traffic.messagesSent(), traffic.bytesSent()),
                TextStyle.DIM);
    }

    private String group(int rank) {
        int first = rank / span * span;
        return Text.ranks(
                IntStream.range(first, Math.min(size(), first + span)).boxed().toList());
    }

    @Override
    public boolean press(String key) {
        switch (key) {
            case "ArrowUp", "k", Keys.WHEEL_UP -> sender = Math.max(0, sender - span);
            case "ArrowDown", "j", Keys.WHEEL_DOWN -> sender = Math.min(size() - 1, sender + span);
            case "ArrowLeft", "h" -> receiver = Math.max(0, receiver - span);
            case "ArrowRight", "l" -> receiver = Math.min(size() - 1, receiver + span);
            case "Enter" -> place.openRank(sender, Tab.ENDPOINTS);
            case "m" -> {
                List<Measure> all = List.of(Measure.values()).subList(place.isLive() ? 0 : 2, 4);
                measure = all.get((all.indexOf(measure) + 1) % all.size());
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<String> hints() {
        return List.of("←↑↓→ move", "m measure", "Enter endpoints");
    }

    @Override
    int selectedRank() {
        return sender;
    }
}
