package dev.floe.cli.recording;

import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.probes.os.OwnFiles;
import dev.floe.recordings.report.Report;
import dev.floe.recordings.report.Summary;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A report as one page. Its policy lets it load nothing, and run no script but the timeline's. */
final class ReportPage implements Layout {
    private static final int MAX_FIGURES = 24;
    private static final int OPEN_ROWS = 16;
    private static final int MAX_ROWS = 2000;
    // A browser hashes the script after it has made all line ends alike.
    private static final String SCRIPT =
            OwnFiles.resource(ReportPage.class, "timeline.js").replace("\r", "");

    private final StringBuilder page = new StringBuilder();

    private ReportPage() {}

    static String of(Report report, int top) {
        ReportPage body = new ReportPage();
        ReportOutline.write(report, top, body);
        return """
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <title>Floe report: %s</title>
                <style>
                %s</style></head><body>
                %s</body></html>
                """.formatted(
                sha256(SCRIPT), escape(report.job()), OwnFiles.resource(ReportPage.class, "report.css"), body.page);
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Gives ASCII alone, so that the page is right in whatever encoding it is printed. */
    static String escape(String text) {
        StringBuilder safe = new StringBuilder();
        Text.printable(text).codePoints().forEach(point -> {
            if (point > '~' || "&<>\"'".indexOf(point) >= 0)
                safe.append("&#").append(point).append(';');
            else safe.appendCodePoint(point);
        });
        return safe.toString();
    }

    @Override
    public void summary(String headline, Summary summary) {
        element("h1", headline);
        page.append("<section id=\"summary\">");
        element("p", summary.overview());
        items(summary.findings());
        page.append("</section>\n");
    }

    @Override
    public void timeline(Report report) {
        Timeline timeline = new Timeline(report);
        if (timeline.isEmpty()) return;
        heading(
                "Waits over time",
                (timeline.caption()
                                + " To zoom, drag across a range, double-click a wait, or turn the wheel with Ctrl.")
                        .strip());
        page.append("""
                <section id="timeline" data-spans="%s">
                <noscript><aside>The timeline needs JavaScript. The rest of the page does not.</aside></noscript>
                <nav><button value="+" title="Zoom in (+)">+</button><button value="-" title="Zoom out (-)">&minus;</button>
                <button value="ArrowLeft" title="Earlier (left arrow)">&larr;</button><button value="ArrowRight" title="Later (right arrow)">&rarr;</button>
                <button value="0" title="The whole run (0)">All</button><span id="timeline-status"></span><span id="timeline-legend"></span></nav>
                <div id="timeline-scroller"><div><canvas id="timeline-canvas" tabindex="0" role="img" aria-label="Each rank's waits over time"></canvas></div></div>
                <p id="timeline-detail">Point at a wait to see its cause.</p>
                </section>
                <script>%s</script>
                """.formatted(timeline.packed(), SCRIPT));
    }

    @Override
    public void notes(List<String> notes) {
        if (!notes.isEmpty()) element("h2", "Notes");
        notes.forEach(note -> element("aside", note));
    }

    @Override
    public void list(String title, List<Summary.Finding> items) {
        if (!items.isEmpty()) element("h2", title);
        items(items);
    }

    private void items(List<Summary.Finding> items) {
        page.append("<ol>");
        for (Summary.Finding item : items) {
            page.append("<li>");
            element("span", item.text());
            item.details().forEach(detail -> element("div", detail));
            page.append("</li>");
        }
        page.append("</ol>\n");
    }

    /** The later rows open on a click. */
    @Override
    public void table(Table table, String caption) {
        if (table.isEmpty()) return;
        int count = table.rows().size();
        heading(table.title(), caption);
        rows(table.slice(0, OPEN_ROWS));
        if (count <= OPEN_ROWS) return;
        page.append("<details>");
        element("summary", (count - OPEN_ROWS) + " more");
        rows(table.slice(OPEN_ROWS, MAX_ROWS));
        if (count > MAX_ROWS) caption("and " + (count - MAX_ROWS) + " more: see --json");
        page.append("</details>\n");
    }

    @Override
    public int maxRows() {
        return MAX_ROWS;
    }

    @Override
    public void plot(String title, Supplier<String> plot, Table... instead) {
        element("h2", title);
        page.append(plot.get());
    }

    @Override
    public void figures(Stream<Figure> figures) {
        List<Figure> all = figures.toList();
        for (Figure figure : all.subList(0, Math.min(MAX_FIGURES, all.size()))) {
            page.append("<figure>");
            element("figcaption", figure.caption());
            page.append(figure.plot().get()).append("</figure>\n");
        }
        if (all.size() > MAX_FIGURES)
            caption("These are the first " + MAX_FIGURES + " of " + all.size()
                    + " charts. --json has the figures of all.");
    }

    private void heading(String title, String caption) {
        element("h2", title);
        if (!caption.isEmpty()) caption(caption);
    }

    private void caption(String text) {
        page.append("<p class=\"caption\">" + escape(text) + "</p>\n");
    }

    private void rows(Table table) {
        page.append("<table>");
        row(table, "th", table.headings());
        table.rows().forEach(cells -> row(table, "td", cells));
        page.append("</table>\n");
    }

    private void row(Table table, String tag, List<String> cells) {
        page.append("<tr>");
        for (int i = 0; i < cells.size(); i++) {
            String style = table.alignsRight(i) ? " class=\"number\"" : "";
            page.append("<" + tag + style + ">" + escape(cells.get(i)) + "</" + tag + ">");
        }
        page.append("</tr>\n");
    }

    private void element(String tag, String text) {
        page.append("<" + tag + ">" + escape(text) + "</" + tag + ">\n");
    }
}
