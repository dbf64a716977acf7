import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Draws Floe's bandwidth over UCX's by message size, with the range of the pairs, on logarithmic axes. */
final class Plot {
    static String of(List<Compare.Row> sweep) {
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="720" height="340" font-family="sans-serif" font-size="12">
                <rect width="720" height="340" fill="white"/>
                <text x="60" y="20" font-size="14">Floe's bandwidth over UCX's, shared memory: median and range of the pairs</text>
                """);
        for (double ratio = 0.125; ratio <= 8; ratio *= 2) {
            add(svg, "<path d='M60 %.0fH700' stroke='%s'/>", y(ratio), ratio == 1 ? "#555" : "#ddd");
            add(svg, "<text x='52' y='%.0f' text-anchor='end'>%s x</text>", y(ratio) + 4, ratio < 1 ? "1/" + (int) (1 / ratio) : "" + (int) ratio);
        }
        StringBuilder line = new StringBuilder();
        for (Compare.Row row : sweep.stream().sorted(Comparator.comparingLong(Plot::bytes)).toList()) {
            double x = 80 + (log2(bytes(row)) - 3) * 26;
            add(svg, "<path d='M%.0f %.0fV%.0f' stroke='#9cc3e6' stroke-width='3'/>", x, y(1 / row.lowest()), y(1 / row.highest()));
            add(svg, "<circle cx='%.0f' cy='%.0f' r='4' fill='#1f5f99'/>", x, y(1 / row.ratio()));
            add(svg, "<text x='%.0f' y='325' text-anchor='middle'>%s</text>", x, label(bytes(row)));
            line.append(String.format(Locale.ROOT, "%.0f,%.0f ", x, y(1 / row.ratio())));
        }
        add(svg, "<polyline points='%s' fill='none' stroke='#1f5f99' stroke-width='2'/></svg>", line);
        return svg.toString();
    }

    private static void add(StringBuilder svg, String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static long bytes(Compare.Row row) {
        return Long.parseLong(row.name().split(" ")[1]);
    }

    private static String label(long bytes) {
        return bytes >= 1 << 20 ? (bytes >> 20) + "M" : bytes >= 1024 ? (bytes >> 10) + "K" : bytes + " B";
    }

    private static double y(double ratio) {
        return 170 - 42 * Math.clamp(log2(ratio), -3.3, 3.3);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
